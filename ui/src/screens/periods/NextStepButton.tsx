import { Text } from "@mantine/core";
import { act } from "@/backend/queries";
import type { NextStep, PeriodSummary } from "@/backend/types";
import { ActionButton } from "@/shared/actions";
import { counted } from "@/shared/format";
import { LinkButton } from "@/shared/links";

type Step = { label: (it: PeriodSummary) => string; on?: "period" | "alerts" | "monthEnd" };

const STEPS: Record<NextStep, Step> = {
  run: { label: () => "Run" },
  review_alerts: { label: (it) => `Review ${counted(it.open_alerts, "alert")}`, on: "alerts" },
  issue: { label: (it) => `Issue ${counted(it.ready, "draft")}`, on: "period" },
  assign_usage: { label: (it) => `Assign ${counted(it.unassigned, "event")}`, on: "period" },
  see_held_drafts: { label: (it) => `See ${counted(it.held, "held draft")}`, on: "period" },
  wait: { label: (it) => (it.state === "running" ? "Wait for month end" : "Wait for late usage") },
  close: { label: () => "Close the month", on: "monthEnd" },
  export: { label: () => "Export to DATEV", on: "monthEnd" },
  done: { label: () => "Done" },
};

export function NextStepButton({ of, isFirst }: { of: PeriodSummary; isFirst: boolean }) {
  const { period, next_step } = of;
  const { label, on } = STEPS[next_step];
  const look = { variant: isFirst ? "filled" : "default", w: 150, my: 3, children: label(of) };
  if (next_step === "run") return <ActionButton run={() => act("run", { period })} {...look} />;
  if (on) return <LinkButton to={{ screen: on, period }} {...look} />;
  return (
    <Text c="dimmed" lh="36px">
      {label(of)}
    </Text>
  );
}
