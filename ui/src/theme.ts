import { type CSSVariablesResolver, createTheme } from "@mantine/core";

const small = { defaultProps: { size: "xs" } };

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontSizes: { xs: "13px", sm: "13px", md: "13px", lg: "15px", xl: "20px" },
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "20px" }, h2: { fontSize: "14px" }, h3: { fontSize: "13px" } },
  },
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: 6,
  colors: {
    dark: [
      "#e3e4e8",
      "#c2c4cb",
      "#999ca6",
      "#6f727c",
      "#33353c",
      "#2a2c32",
      "#222429",
      "#191a1e",
      "#141518",
      "#0f1012",
    ],
  },
  components: {
    Alert: { defaultProps: { p: "sm" } },
    Badge: {
      defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 500, fz: 12, px: 7, lts: 0 },
    },
    Button: { defaultProps: { size: "xs", variant: "default", fw: 500 } },
    Checkbox: small,
    Modal: {
      defaultProps: { lockScroll: false, size: 480, padding: "lg", yOffset: "14vh" },
      styles: { title: { fontWeight: 600, fontSize: 15 } },
    },
    NativeSelect: small,
    Pagination: { defaultProps: { size: "sm" } },
    Paper: { defaultProps: { withBorder: true } },
    Radio: small,
    SegmentedControl: small,
    TextInput: small,
  },
});

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-text": "#1c1e24",
    "--mantine-color-dimmed": "#646975",
    "--line": "#e6e7eb",
    "--surface": "#f8f8fa",
    "--hover": "#efeff3",
  },
  dark: { "--line": "#2c2e34", "--surface": "#141518", "--hover": "#24262b" },
});
