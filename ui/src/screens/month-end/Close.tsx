import { Text } from "@mantine/core";
import { act } from "@/backend/queries";
import type { Blocker, PeriodSummary } from "@/backend/types";
import { ActionDialog, DialogButton } from "@/shared/actions";
import { Warning } from "@/shared/feedback";
import { month } from "@/shared/format";
import { isClosed } from "@/shared/labels";
import { Section } from "@/shared/layout";
import { Point } from "./Point";

export function Close({ summary, blockers }: { summary: PeriodSummary; blockers: Blocker[] }) {
  const name = month(summary.period);
  const isBlocked = blockers.length > 0;
  const dialog = (close: () => void) => (
    <ActionDialog
      title={`Close ${name}`}
      confirm="Close the month"
      reason={isBlocked ? "Reason for closing all the same" : undefined}
      run={(reason) => act("close", { month: summary.period, reason: reason || null })}
      close={close}
    >
      <Text>
        {name} is run and checked once more, and then takes no more postings. Later corrections are
        booked in an open month. This cannot be undone.
      </Text>
      {isBlocked && <Warning>{blockers.map((it) => it.text).join(" ")}</Warning>}
    </ActionDialog>
  );
  const button = (
    <DialogButton
      variant={isBlocked ? "default" : "filled"}
      disabled={blockers.some((it) => !it.overridable)}
      dialog={dialog}
    >
      {isBlocked ? "Close all the same…" : `Close ${name}…`}
    </DialogButton>
  );
  return (
    <Section title="3. Close" actions={!isClosed(summary) && button}>
      {isClosed(summary) ? (
        <Point ok>{name} is closed.</Point>
      ) : (
        <Text c="dimmed">A closed month takes no more postings.</Text>
      )}
    </Section>
  );
}
