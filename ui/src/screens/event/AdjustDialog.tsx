import { SimpleGrid, Text } from "@mantine/core";
import { useState } from "react";
import { act } from "@/backend/queries";
import type { EventView } from "@/backend/types";
import { ActionDialog, useRequestKey } from "@/shared/actions";
import { Choice } from "@/shared/Choice";
import { toDocument } from "@/shared/columns";
import { tell } from "@/shared/feedback";
import { NumberField } from "@/shared/NumberField";
import { readNumber } from "@/shared/numbers";
import { go } from "@/shared/route";

const SIGNS: [string, string][] = [
  ["-", "Lower its quantity"],
  ["", "Raise its quantity"],
];

export function AdjustDialog({ event, close }: { event: EventView; close: () => void }) {
  const { event_id, source, account } = event;
  const key = useRequestKey();
  const [sign, setSign] = useState("-");
  const [typed, setTyped] = useState("");
  const reading = readNumber(typed);

  async function adjust(reason: string) {
    const by = `${sign}${reading.value}`;
    const { drafts } = await act("adjust", {
      adjust: { event_id, source, account, by, reason, key },
    });
    const draft = drafts.find((it) => it.reason === null && it.kind !== "advance");
    tell(`Adjusted ${event_id}`, draft ? "" : "Nothing needs to be billed or credited for it.");
    if (draft) go(toDocument(draft));
  }

  return (
    <ActionDialog
      title={`Adjust ${event_id}`}
      confirm="Adjust"
      reason="Reason"
      disabled={!reading.value}
      run={adjust}
      close={close}
    >
      <Text>
        The event stays on file, and this adjustment is added to it and to any earlier ones. If it
        is already invoiced, a credit note or follow-up is drafted.
      </Text>
      <SimpleGrid cols={2} spacing="xs">
        <Choice label="Change" of={SIGNS} value={sign} onChange={setSign} />
        <NumberField label="By" typed={typed} reading={reading} onChange={setTyped} />
      </SimpleGrid>
    </ActionDialog>
  );
}
