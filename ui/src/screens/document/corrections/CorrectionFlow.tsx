import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { act } from "@/backend/queries";
import { call } from "@/backend/tauri";
import type { Correct, CorrectionPreview, DocumentDetail } from "@/backend/types";
import { ActionDialog, useRequestKey } from "@/shared/actions";
import { toDocument } from "@/shared/columns";
import { canBeIssued, documentName } from "@/shared/labels";
import { go } from "@/shared/route";
import { Pages } from "../Pages";
import { issueCorrection } from "./issue";
import { Review, ReviewDialog } from "./Review";
import { WishFields } from "./WishFields";
import { correctionOf, FIRST_WISH } from "./wish";

type Props = { invoice: DocumentDetail; number: string; close: () => void };
type Proposal = { correct: Correct; preview: CorrectionPreview };

/** First what to do, then all that it would do. The books change only in the last step. */
export function CorrectionFlow({ invoice, number, close }: Props) {
  const key = useRequestKey();
  const [wish, setWish] = useState(FIRST_WISH);
  const [proposal, setProposal] = useState<Proposal>();
  if (proposal) return <LastStep {...proposal} back={() => setProposal(undefined)} close={close} />;

  const correction = correctionOf(wish);
  async function propose() {
    if (!correction) return;
    const correct = { number, correction, reason: wish.reason, cause: wish.cause, key };
    setProposal({ correct, preview: await call("preview_correction", { correct }) });
  }
  return (
    <ActionDialog
      leadsOn
      title={`Correct ${number}`}
      confirm="Review"
      disabled={!correction || wish.reason.trim() === ""}
      run={propose}
      close={close}
    >
      <WishFields invoice={invoice} wish={wish} change={(part) => setWish({ ...wish, ...part })} />
    </ActionDialog>
  );
}

type LastStepProps = Proposal & { back: () => void; close: () => void };

function LastStep({ correct, preview, back, close }: LastStepProps) {
  const { document } = preview.draft;
  // From then on the key stands for this correction, and cannot be used for another.
  const [isDrafted, setDrafted] = useState(false);
  const finish = useMutation({
    async mutationFn(as: "issued" | "draft") {
      const draft = await act("correct", { correct });
      setDrafted(true);
      // The books may have changed since the review, and only what was seen is issued.
      if (as === "issued" && draft.gross === document.gross) await issueCorrection(draft);
      else go(toDocument(draft));
    },
    onSuccess: close,
  });
  return (
    <ReviewDialog
      title={`${documentName(document)} to ${document.customer_name}`}
      failure={finish.error}
      close={close}
      aside={
        <Button disabled={isDrafted || finish.isPending} onClick={back}>
          Back
        </Button>
      }
      buttons={
        <>
          <Button disabled={finish.isPending} onClick={() => finish.mutate("draft")}>
            Keep as draft
          </Button>
          <Button
            variant="filled"
            disabled={!canBeIssued(document)}
            loading={finish.isPending}
            onClick={() => finish.mutate("issued")}
          >
            Issue
          </Button>
        </>
      }
    >
      <Review
        draft={preview.draft}
        cause={correct.cause ?? undefined}
        pages={<Pages pages={preview.pages} />}
      />
    </ReviewDialog>
  );
}
