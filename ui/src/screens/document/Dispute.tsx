import { Text } from "@mantine/core";
import { act } from "@/backend/queries";
import { ActionDialog, DialogButton } from "@/shared/actions";

const MARK = {
  button: "Dispute…",
  confirm: "Mark as disputed",
  note: "What the customer objects to",
  effect:
    "The mark and your note show on the invoice here. Its amount and postings stay as they are.",
};

const SETTLE = {
  button: "Settle dispute…",
  confirm: "Mark as settled",
  note: "How it was settled",
  effect: "The mark is taken off, and the audit log keeps both notes. Nothing is credited by this.",
};

export function DisputeButton({ number, isDisputed }: { number: string; isDisputed: boolean }) {
  const { button, confirm, note, effect } = isDisputed ? SETTLE : MARK;
  const dialog = (close: () => void) => (
    <ActionDialog
      title={`Dispute over ${number}`}
      confirm={confirm}
      reason={note}
      run={(note) => act("dispute", { number, disputed: !isDisputed, note })}
      close={close}
    >
      <Text>{effect}</Text>
    </ActionDialog>
  );
  return <DialogButton dialog={dialog}>{button}</DialogButton>;
}
