import "@fontsource-variable/inter";
import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./styles.css";

import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "@/backend/queries";
import { App } from "@/shell/App";
import { cssVariables, theme } from "./theme";

const nonce = document.getElementById("nonce")?.nonce ?? "";

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={cssVariables}
    defaultColorScheme="auto"
    getStyleNonce={() => nonce}
  >
    <QueryClientProvider client={queryClient}>
      <App />
      <Notifications position="bottom-right" limit={2} />
    </QueryClientProvider>
  </MantineProvider>,
);
