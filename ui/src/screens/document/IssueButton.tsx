import type { Cause, DocumentView } from "@/backend/types";
import { DialogButton } from "@/shared/actions";
import { toDocument } from "@/shared/columns";
import { money } from "@/shared/format";
import { IssueDialog } from "@/shared/IssueDialog";
import { canBeIssued, DOCUMENT_KINDS, kindName } from "@/shared/labels";
import { go } from "@/shared/route";
import { DraftReview } from "./corrections/DraftReview";

/** Issues one draft, and then shows it. A correction is reviewed first, also while it is held. */
export function IssueButton({ draft, cause }: { draft: DocumentView; cause?: Cause }) {
  const isCorrection = DOCUMENT_KINDS[draft.kind].credits || draft.kind === "follow_up";
  const isReady = canBeIssued(draft);
  if (draft.status === "issued" || !(isReady || isCorrection)) return null;
  const title = `${isReady ? "Issue" : "Review"} ${kindName(draft)}`;
  const dialog = (close: () => void) =>
    isCorrection ? (
      <DraftReview draft={draft} cause={cause} close={close} />
    ) : (
      <IssueDialog
        title={title}
        request={{ draft: draft.id }}
        close={close}
        onIssued={() => go(toDocument(draft))}
      >
        To {draft.customer_name}, for <b>{money(draft.gross, draft.currency)}</b> gross.
      </IssueDialog>
    );
  return (
    <DialogButton variant="filled" dialog={dialog}>
      {title}…
    </DialogButton>
  );
}
