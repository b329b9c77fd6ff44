import { SimpleGrid, Text } from "@mantine/core";
import type { SourceHealth } from "@/backend/types";
import { Warning } from "@/shared/feedback";
import { day, duration, figure, percent } from "@/shared/format";
import { Facts, Section } from "@/shared/layout";
import { DailyChart, type Measure } from "./DailyChart";

const NEW: Measure[] = [{ label: "New events", color: "#4c6ef5", of: (it) => it.accepted }];

const RATES: Measure[] = [
  { label: "Repeats", color: "#4c6ef5", of: (it) => Number(it.rates.repeats) },
  { label: "Conflicts", color: "#f76707", of: (it) => Number(it.rates.conflicts) },
  { label: "Late", color: "#0ca678", of: (it) => Number(it.rates.late) },
  { label: "Rejected", color: "#d6336c", of: (it) => Number(it.rates.rejected) },
];

const DELAYS: Measure[] = [
  { label: "Mean", color: "#4c6ef5", of: (it) => it.mean_delay_seconds },
  { label: "Longest", color: "#868e96", of: (it) => it.longest_delay_seconds },
];

export function Health({ health, span }: { health: SourceHealth; span: number }) {
  const { source, last_day, signals, total, rates, days } = health;
  const share = (of: keyof typeof rates) => `${figure(total[of])} (${percent(rates[of])})`;
  const over = { days, span };
  return (
    <Section title={source} actions={<Text c="dimmed">Last delivery on {day(last_day)}</Text>}>
      {signals.map(({ kind, text }) => (
        <Warning key={kind}>{text}</Warning>
      ))}
      <Facts
        of={{
          New: figure(total.accepted),
          Repeats: share("repeats"),
          Conflicts: share("conflicts"),
          Late: share("late"),
          Rejected: share("rejected"),
        }}
      />
      {days.length > 0 && (
        <SimpleGrid cols={3} spacing={8}>
          <DailyChart title="Volume" measures={NEW} format={figure} bars {...over} />
          <DailyChart title="Share of rows" measures={RATES} format={percent} {...over} />
          <DailyChart title="From use to arrival" measures={DELAYS} format={duration} {...over} />
        </SimpleGrid>
      )}
    </Section>
  );
}
