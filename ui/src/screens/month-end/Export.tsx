import { Group, Text } from "@mantine/core";
import { act } from "@/backend/queries";
import type { PeriodSummary } from "@/backend/types";
import { ActionButton, ActionDialog, DialogButton } from "@/shared/actions";
import { ExportButtons, exportTo } from "@/shared/exports";
import { Warning } from "@/shared/feedback";
import { month } from "@/shared/format";
import { isClosed } from "@/shared/labels";
import { Section } from "@/shared/layout";
import { Moment } from "@/shared/overview";
import { Point } from "./Point";

export function Export({ summary }: { summary: PeriodSummary }) {
  const { period, exported_at, documents } = summary;
  const datev = () => exportTo("DATEV", (folder) => act("export_datev", { month: period, folder }));
  const again = (at: string) => (close: () => void) => (
    <ActionDialog
      title={`Export ${month(period)} again`}
      confirm="Export again"
      run={datev}
      close={close}
    >
      <Warning title="This month was already exported">
        That was on <Moment at={at} />. You get the same files again. If both are imported into
        DATEV, the month is booked twice.
      </Warning>
    </ActionDialog>
  );
  const buttons = (
    <>
      <ExportButtons selection={{ period }} disabled={documents === 0} />
      {exported_at ? (
        <DialogButton dialog={again(exported_at)}>Export DATEV again…</DialogButton>
      ) : (
        <ActionButton variant="filled" disabled={!isClosed(summary)} run={datev}>
          Export DATEV…
        </ActionButton>
      )}
    </>
  );
  return (
    <Section title="4. Export">
      {exported_at ? (
        <Point ok>
          Exported for DATEV on <Moment at={exported_at} />.
        </Point>
      ) : (
        <Text c="dimmed">
          XRechnung files or PDFs (ZUGFeRD) go to your customers. The DATEV files of a closed month
          go to your tax adviser.
        </Text>
      )}
      <Group gap="xs">{buttons}</Group>
    </Section>
  );
}
