import { SimpleGrid, Stack, Text } from "@mantine/core";
import { useEffect } from "react";
import { useAsk } from "@/backend/queries";
import type { Balance, Period } from "@/backend/types";
import { Loaded } from "@/shared/feedback";
import { euros, isNegative, isZero, month, unsigned } from "@/shared/format";
import { PERIOD_STATES } from "@/shared/labels";
import { Empty, Page, Section } from "@/shared/layout";
import { LinkButton } from "@/shared/links";
import { useOverview } from "@/shared/overview";
import { PeriodSelect } from "@/shared/PeriodSelect";
import { go, redirect } from "@/shared/route";
import { type Column, LongTable } from "@/shared/Table";
import { Checks } from "./Checks";
import { Close } from "./Close";
import { Export } from "./Export";
import { OpenWork } from "./OpenWork";

const BALANCES: Column<Balance>[] = [
  { title: "Account", width: 72, cell: (it) => it.account },
  { title: "Name", cell: (it) => <span title={it.name}>{it.name}</span> },
  {
    title: "Debit",
    kind: "figure",
    width: 110,
    cell: ({ balance }) => !isNegative(balance) && euros(balance),
  },
  {
    title: "Credit",
    kind: "figure",
    width: 110,
    cell: ({ balance }) => isNegative(balance) && !isZero(balance) && euros(unsigned(balance)),
  },
];

export function MonthEndScreen({ period }: { period?: Period }) {
  const { periods } = useOverview();
  const due = periods.findLast((it) => it.state === "open" || it.next_step === "export");
  const fallback = (due ?? periods[0])?.period;

  // Pinned in the route, so that the month stays in view once it is done.
  useEffect(() => {
    if (!period && fallback) redirect({ screen: "monthEnd", period: fallback });
  }, [period, fallback]);

  if (period) return <Month period={period} />;
  if (fallback) return null;
  return (
    <Page title="Month end">
      <Empty
        title="There is no month to close yet"
        hint="Apply a setup and import usage first."
        actions={<LinkButton to={{ screen: "import" }}>Import</LinkButton>}
      />
    </Page>
  );
}

function Month({ period }: { period: Period }) {
  const checks = useAsk("check", { period });
  const balances = useAsk("balances", { month: period });
  return (
    <Loaded from={useAsk("period", { period })}>
      {({ summary, blockers }) => (
        <Page
          title={`Month end: ${month(period)}`}
          tag={PERIOD_STATES[summary.state]}
          actions={
            <PeriodSelect
              value={period}
              onChange={(period) => go({ screen: "monthEnd", period })}
            />
          }
        >
          <SimpleGrid cols={2} spacing={28}>
            <Stack gap="lg">
              <OpenWork summary={summary} blockers={blockers} />
              <Checks checks={checks} />
              <Close summary={summary} blockers={blockers} />
              <Export summary={summary} />
            </Stack>
            <Section title="Balances of the month">
              <Loaded from={balances}>
                {(rows) =>
                  rows.length > 0 ? (
                    <LongTable columns={BALANCES} rows={rows} maxHeight="calc(100vh - 120px)" />
                  ) : (
                    <Text c="dimmed">Nothing is posted yet. Issuing a document posts it.</Text>
                  )
                }
              </Loaded>
            </Section>
          </SimpleGrid>
        </Page>
      )}
    </Loaded>
  );
}
