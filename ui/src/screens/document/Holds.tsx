import type { ReactNode } from "react";
import type { DocumentView, HoldView } from "@/backend/types";
import { Warning } from "@/shared/feedback";
import { money } from "@/shared/format";
import { Link } from "@/shared/links";

export function Holds({ draft }: { draft: DocumentView }) {
  if (draft.holds.length === 0) return null;
  return (
    <Warning title="This draft is held">
      {draft.holds.map((it) => (
        <div key={it.text}>{explained(it, draft)}</div>
      ))}
    </Warning>
  );
}

/** Where a hold's own text names an id, a name or a link stands in for it. */
function explained({ hold, text }: HoldView, draft: DocumentView): ReactNode {
  if (typeof hold === "string") return text;
  if ("open_alert" in hold) {
    return (
      <>
        An alert on this customer is open.{" "}
        <Link to={{ screen: "alerts", id: hold.open_alert.alert }}>Review it</Link>
      </>
    );
  }
  if ("manual_credit" in hold) {
    const { unit, amount } = hold.manual_credit;
    const item = draft.lines.find((line) => line.unit_key === unit)?.name ?? unit;
    return `${money(amount, draft.currency)} of ${item} was already credited by hand. Release, waive or offset this draft.`;
  }
  if ("missing_data" in hold) {
    return (
      <>
        {text} <Link to={{ screen: "import" }}>Change the setup</Link>
      </>
    );
  }
  return text;
}
