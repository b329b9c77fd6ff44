import { Radio, Text } from "@mantine/core";
import { useState } from "react";
import { act } from "@/backend/queries";
import { ActionDialog } from "@/shared/actions";
import { toDocument } from "@/shared/columns";
import { go } from "@/shared/route";

export function CancelDialog({ number, close }: { number: string; close: () => void }) {
  const [reissue, setReissue] = useState(true);

  async function draft(reason: string) {
    go(toDocument(await act("cancel", { cancel: { number, reason, reissue } })));
  }

  return (
    <ActionDialog
      title={`Cancel ${number}`}
      confirm="Draft the cancellation"
      reason="Reason, which the customer will read"
      run={draft}
      close={close}
    >
      <Text>
        The cancellation reverses all that still stands of the invoice. Once you issue it:
      </Text>
      <Radio
        name="reissue"
        label="Draft a new invoice, from today's setup and usage"
        checked={reissue}
        onChange={() => setReissue(true)}
      />
      <Radio
        name="reissue"
        label="Give up the amount, and never bill it again"
        checked={!reissue}
        onChange={() => setReissue(false)}
      />
    </ActionDialog>
  );
}
