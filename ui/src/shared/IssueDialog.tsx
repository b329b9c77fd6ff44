import { Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { act } from "@/backend/queries";
import type { Failure, Finalize, Finalized } from "@/backend/types";
import { ActionDialog } from "./actions";
import { tell } from "./feedback";
import { counted, day, readDay, typedDay } from "./format";
import { useOverview } from "./overview";

type Props = {
  title: string;
  request: Finalize;
  close: () => void;
  onIssued?: () => void;
  children: ReactNode;
};

export function IssueDialog({ title, request, close, onIssued, children }: Props) {
  const { today } = useOverview();
  const [typed, setTyped] = useState(typedDay(today));
  const date = readDay(typed);

  async function issue() {
    const result = await act("finalize", { request: { ...request, date } });
    const [first, ...others] = result.issued;
    if (first === undefined) throw nothingIssued(result);
    const issued = others.length > 0 ? counted(result.issued.length, "document") : first;
    tell(`Issued ${issued}`, leftOver(result));
    onIssued?.();
  }

  return (
    <ActionDialog title={title} confirm="Issue" disabled={!date} run={issue} close={close}>
      <Text>{children}</Text>
      <Text c="dimmed">
        Issuing gives the next number, writes the e-invoice and posts to the ledger. What is issued
        can be corrected, but never changed or deleted.
      </Text>
      <TextInput
        label="Issue date"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        description={date ? day(date) : `Write it like ${typedDay(today)}.`}
        inputWrapperOrder={["label", "input", "description"]}
        error={!date}
      />
    </ActionDialog>
  );
}

function leftOver({ held, not_due }: Finalized): string {
  const parts = [
    held.length > 0 && `${counted(held.length, "draft is", "drafts are")} held.`,
    not_due > 0 && `${counted(not_due, "draft is", "drafts are")} not yet due on that date.`,
  ];
  return parts.filter(Boolean).join(" ");
}

export function nothingIssued(result: Finalized): Failure {
  const why = [leftOver(result), result.held[0]?.reason].filter(Boolean);
  return { code: "stale", message: ["Nothing was issued.", ...why].join(" ") };
}
