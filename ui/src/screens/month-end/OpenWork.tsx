import type { Blocker, BlockerKind, PeriodSummary } from "@/backend/types";
import { Section } from "@/shared/layout";
import { Link } from "@/shared/links";
import { Point } from "./Point";

type Cure = { label: string; on: "period" | "alerts" | "earlierMonth" };

const CURES: Record<BlockerKind, Cure | null> = {
  not_over: null,
  earlier_month_open: { label: "Go there", on: "earlierMonth" },
  drafts: { label: "See the drafts", on: "period" },
  open_alerts: { label: "Review alerts", on: "alerts" },
  unassigned_usage: { label: "See the usage", on: "period" },
  failed_check: null,
};

export function OpenWork({ summary, blockers }: { summary: PeriodSummary; blockers: Blocker[] }) {
  const link = ({ label, on }: Cure) => (
    <Link
      to={on === "earlierMonth" ? { screen: "monthEnd" } : { screen: on, period: summary.period }}
    >
      {label}
    </Link>
  );
  return (
    <Section title="1. Finish open work">
      {blockers.length === 0 && <Point ok>Nothing stands in the way of closing.</Point>}
      {blockers.map(({ kind, text }) => {
        const cure = CURES[kind];
        return (
          <Point key={text} ok={false}>
            {text} {cure && link(cure)}
          </Point>
        );
      })}
    </Section>
  );
}
