import { act, useAsk } from "@/backend/queries";
import type { Period, PeriodSummary, UnassignedUsage } from "@/backend/types";
import { ActionButton, DialogButton } from "@/shared/actions";
import { Loaded, tell, Warning } from "@/shared/feedback";
import { counted, euros, figure, month } from "@/shared/format";
import { IssueDialog } from "@/shared/IssueDialog";
import { PERIOD_STATES } from "@/shared/labels";
import { Facts, Page, Section } from "@/shared/layout";
import { Link, LinkButton } from "@/shared/links";
import { Moment } from "@/shared/overview";
import { SetupButtons } from "@/shared/SetupButtons";
import { type Column, LongTable } from "@/shared/Table";
import { Documents } from "./Documents";

const UNASSIGNED: Column<UnassignedUsage>[] = [
  { title: "Account", width: 200, cell: (it) => it.account },
  { title: "Metric", width: 200, cell: (it) => it.metric },
  { title: "Why it cannot be billed", cell: (it) => it.text },
  { title: "Events", kind: "figure", width: 110, cell: (it) => figure(it.events) },
];

export function PeriodScreen({ period }: { period: Period }) {
  return (
    <Loaded from={useAsk("period", { period })}>
      {({ summary, unassigned }) => (
        <Page
          back
          title={month(period)}
          tag={PERIOD_STATES[summary.state]}
          hint={
            summary.issuable_at && (
              <>
                Invoices wait for late usage until <Moment at={summary.issuable_at} />.
              </>
            )
          }
          actions={<Actions {...summary} />}
        >
          <Facts
            large
            of={{
              "Invoiced, net": euros(summary.invoiced),
              Credited: euros(summary.credited),
              Billed: euros(summary.billed),
              "In drafts": euros(summary.drafted),
            }}
          />
          {summary.open_alerts > 0 && (
            <Warning>
              {counted(summary.open_alerts, "alert is", "alerts are")} open, with{" "}
              {euros(summary.at_stake)} at stake.{" "}
              <Link to={{ screen: "alerts", period }}>Review alerts</Link>
            </Warning>
          )}
          {unassigned.length > 0 && (
            <Section
              title="Unassigned usage"
              hint="It is billed as soon as the setup covers it."
              actions={<SetupButtons />}
            >
              <LongTable columns={UNASSIGNED} rows={unassigned} maxHeight="180px" />
            </Section>
          )}
          <Documents period={period} />
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ period, ready, held }: PeriodSummary) {
  async function run() {
    const { drafts, open_alerts } = await act("run", { period });
    const found = `${counted(drafts, "draft")} and ${counted(open_alerts, "open alert")}.`;
    tell(`${month(period)} is up to date`, found);
  }
  const title = `Issue ${counted(ready, "draft")}`;
  const issue = (close: () => void) => (
    <IssueDialog title={title} request={{ period }} close={close}>
      All that are ready in {month(period)}.
      {held > 0 && ` ${counted(held, "held draft is", "held drafts are")} left out.`}
    </IssueDialog>
  );
  return (
    <>
      <ActionButton run={run}>Run again</ActionButton>
      <LinkButton to={{ screen: "monthEnd", period }}>Close and export</LinkButton>
      <DialogButton variant="filled" disabled={ready === 0} dialog={issue}>
        {ready === 0 ? "Nothing to issue" : `${title}…`}
      </DialogButton>
    </>
  );
}
