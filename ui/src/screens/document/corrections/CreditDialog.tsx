import { NativeSelect, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { act } from "@/backend/queries";
import type { DocumentDetail } from "@/backend/types";
import { ActionDialog } from "@/shared/actions";
import { toDocument } from "@/shared/columns";
import { isNegative, isZero, money } from "@/shared/format";
import { go } from "@/shared/route";

type Props = { detail: DocumentDetail; number: string; close: () => void };

export function CreditDialog({ detail: { document, creditable }, number, close }: Props) {
  const lines = creditable.flatMap((most, at) => {
    const label = `${at + 1}. ${document.lines[at]?.name}, up to ${money(most, document.currency)}`;
    return isZero(most) || isNegative(most) ? [] : [{ value: `${at + 1}`, label }];
  });
  const [line, setLine] = useState(lines[0]?.value);
  const [amount, setAmount] = useState("");

  async function draft(reason: string) {
    const credit = { number, line: Number(line), amount, reason, key: null };
    go(toDocument(await act("credit", { credit })));
  }

  return (
    <ActionDialog
      title={`Credit a line of ${number}`}
      confirm="Draft the credit note"
      reason="Reason, which the customer will read"
      disabled={amount.trim() === ""}
      run={draft}
      close={close}
    >
      <Text>
        Once you issue the credit note, its amount is given up, and no run bills it again.
      </Text>
      <NativeSelect
        label="Line"
        data={lines}
        value={line}
        onChange={(event) => setLine(event.target.value)}
      />
      <TextInput
        label={`Net amount in ${document.currency}`}
        inputMode="decimal"
        value={amount}
        onChange={(event) => setAmount(event.target.value)}
      />
    </ActionDialog>
  );
}
