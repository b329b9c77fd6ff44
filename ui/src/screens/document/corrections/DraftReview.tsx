import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useAsk } from "@/backend/queries";
import type { Cause, DocumentView, DraftAction } from "@/backend/types";
import { Loaded } from "@/shared/feedback";
import { canBeIssued, documentName } from "@/shared/labels";
import { DraftDialog, offersFor } from "../DraftButtons";
import { Pages } from "../Pages";
import { issueCorrection } from "./issue";
import { Review, ReviewDialog } from "./Review";

type Props = { draft: DocumentView; cause?: Cause; close: () => void };

/** The review of a correction that is drafted already, by a run or by hand. */
export function DraftReview({ draft, cause, close }: Props) {
  const { id } = draft;
  const detail = useAsk("document", { id });
  const pages = useAsk("pages", { id });
  const [action, setAction] = useState<DraftAction>();
  const issuing = useMutation({ mutationFn: () => issueCorrection(draft), onSuccess: close });
  if (action) {
    return <DraftDialog draft={draft} action={action} close={() => setAction(undefined)} />;
  }

  const isShown = detail.isSuccess && pages.isSuccess;
  return (
    <ReviewDialog
      title={`${documentName(draft)} to ${draft.customer_name}`}
      failure={issuing.error}
      close={close}
      aside={offersFor(draft).map(([action, { label }]) => (
        <Button key={action} disabled={issuing.isPending} onClick={() => setAction(action)}>
          {label}…
        </Button>
      ))}
      buttons={
        <>
          <Button disabled={issuing.isPending} onClick={close}>
            Keep as draft
          </Button>
          <Button
            variant="filled"
            disabled={!isShown || !canBeIssued(draft)}
            loading={issuing.isPending}
            onClick={() => issuing.mutate()}
          >
            Issue
          </Button>
        </>
      }
    >
      <Loaded from={detail}>
        {(it) => (
          <Review
            draft={it}
            cause={cause}
            pages={<Loaded from={pages}>{(pages) => <Pages pages={pages} />}</Loaded>}
          />
        )}
      </Loaded>
    </ReviewDialog>
  );
}
