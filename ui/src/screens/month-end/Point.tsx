import { Box, Group } from "@mantine/core";
import { CircleAlert, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";

/** A line of the checklist. */
export function Point({ ok, children }: { ok: boolean; children: ReactNode }) {
  const [Icon, color] = ok ? [CircleCheck, "teal"] : [CircleAlert, "orange"];
  return (
    <Group gap={8} wrap="nowrap" align="start">
      <Icon
        role="img"
        aria-label={ok ? "In order" : "Needs you"}
        size={16}
        color={`var(--mantine-color-${color}-7)`}
        style={{ flex: "none", marginTop: 2 }}
      />
      <Box className="prose">{children}</Box>
    </Group>
  );
}
