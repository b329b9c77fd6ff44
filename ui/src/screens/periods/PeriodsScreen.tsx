import { Text } from "@mantine/core";
import type { PeriodSummary } from "@/backend/types";
import { eurosOrBlank } from "@/shared/columns";
import { euros, figure, month } from "@/shared/format";
import { PERIOD_STATES } from "@/shared/labels";
import { Empty, Facts, Page, Status } from "@/shared/layout";
import { Link, LinkButton } from "@/shared/links";
import { useOverview } from "@/shared/overview";
import type { Route } from "@/shared/route";
import { SetupButtons } from "@/shared/SetupButtons";
import { type Column, Table } from "@/shared/Table";
import { NextStepButton } from "./NextStepButton";

const toPeriod = ({ period }: PeriodSummary): Route => ({ screen: "period", period });

const COLUMNS: Column<PeriodSummary>[] = [
  {
    title: "Period",
    kind: "tight",
    cell: (it) => <Link to={toPeriod(it)}>{month(it.period)}</Link>,
  },
  { title: "State", cell: (it) => <Status {...PERIOD_STATES[it.state]} /> },
  { title: "Invoiced", kind: "figure", cell: (it) => eurosOrBlank(it.invoiced) },
  { title: "Credited", kind: "figure", cell: (it) => eurosOrBlank(it.credited) },
  { title: "In drafts", kind: "figure", cell: (it) => eurosOrBlank(it.drafted) },
  {
    title: "At stake",
    kind: "figure",
    cell: (it) => it.open_alerts > 0 && <Text fw={600}>{euros(it.at_stake)}</Text>,
  },
];

export function PeriodsScreen() {
  const { company, customers, periods, repeats_prevented } = useOverview();
  const oldestToDo = periods.findLast((it) => !["done", "wait"].includes(it.next_step));
  const total = (of: (it: PeriodSummary) => number) =>
    figure(periods.reduce((sum, it) => sum + of(it), 0));
  const nextStep: Column<PeriodSummary> = {
    title: "Next step",
    kind: "figure",
    width: 200,
    cell: (it) => <NextStepButton of={it} isFirst={it === oldestToDo} />,
  };
  const importUsage = <LinkButton to={{ screen: "import" }}>Import usage</LinkButton>;
  return (
    <Page
      title="Periods"
      hint="Amounts are net. Work from the oldest month up."
      actions={importUsage}
    >
      {company === null ? (
        <Empty
          title="Start with your setup"
          hint="A setup file names your company, prices, customers and contracts. Save the example, change it in a text editor, and then drop it on this window."
          actions={<SetupButtons variant="filled" />}
        />
      ) : (
        <Facts
          large
          of={{
            "Open alerts": total((it) => it.open_alerts),
            "Drafts ready to issue": total((it) => it.ready),
            "Repeats not billed again": figure(repeats_prevented),
            Customers: figure(customers),
          }}
        />
      )}
      {periods.length > 0 && (
        <Table columns={[...COLUMNS, nextStep]} rows={periods} opens={toPeriod} />
      )}
      {periods.length === 0 && company !== null && (
        <Empty title="No usage yet" hint="Drop a file of usage on this window." />
      )}
    </Page>
  );
}
