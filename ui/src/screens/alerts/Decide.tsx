import { Checkbox, Group, NativeSelect, Paper, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { act } from "@/backend/queries";
import type { AlertDetail, AlertGroup, Cause, Verdict } from "@/backend/types";
import { ActionButton, ActionDialog, DialogButton } from "@/shared/actions";
import { CAUSES } from "@/shared/labels";
import { choicesOf, effect } from "./wording";

export function Decide({ detail, group }: { detail: AlertDetail; group?: AlertGroup }) {
  const { alert, group_count } = detail;
  const [cause, setCause] = useState(alert.diagnosis_detail.cause);
  const [onlyThis, setOnlyThis] = useState(false);
  const choices = choicesOf(alert, onlyThis || group_count === 1 ? group : undefined);

  const decide = (verdict: Verdict) => {
    const events = onlyThis && group ? group.others.map((it) => it.event_id) : [];
    return act("review", {
      review: { alerts: [alert.id], verdict, events, seen: [alert.evidence] },
    });
  };
  const dismiss = (close: () => void) => (
    <ActionDialog
      title="Dismiss the alert"
      confirm={choices.dismiss}
      reason="Reason"
      run={(reason) => decide({ dismiss: { reason } })}
      close={close}
    >
      <Text>
        The bill of {alert.customer_name} stays as it is. The decision is final, and goes into the
        audit log with your reason.
      </Text>
    </ActionDialog>
  );

  return (
    <Paper
      component="section"
      aria-label="Decision"
      p="sm"
      bg="var(--surface)"
      pos="sticky"
      bottom={12}
    >
      <Stack gap="xs">
        <Text>
          “{choices.confirm}”{" "}
          {onlyThis ? "settles this case, and the others stay open" : effect(alert)}. The decision
          is final{alert.overlap && " and holds for later months too"}, but nothing is issued yet.
        </Text>
        <Group gap="xs">
          <Text component="label" htmlFor="cause" c="dimmed">
            Cause
          </Text>
          <NativeSelect
            id="cause"
            data={Object.entries(CAUSES).map(([value, label]) => ({ value, label }))}
            value={cause}
            onChange={(event) => setCause(event.target.value as Cause)}
          />
          {group_count > 1 && (
            <Checkbox
              label="Only this case"
              checked={onlyThis}
              onChange={(event) => setOnlyThis(event.target.checked)}
            />
          )}
          <Group gap="xs" ml="auto">
            <DialogButton dialog={dismiss}>{choices.dismiss}…</DialogButton>
            <ActionButton variant="filled" run={() => decide({ confirm: { cause } })}>
              {choices.confirm}
            </ActionButton>
          </Group>
        </Group>
      </Stack>
    </Paper>
  );
}
