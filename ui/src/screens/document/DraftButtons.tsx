import { Text } from "@mantine/core";
import { act } from "@/backend/queries";
import type { DocumentView, DraftAction } from "@/backend/types";
import { ActionDialog, DialogButton } from "@/shared/actions";
import { money } from "@/shared/format";
import { redirect } from "@/shared/route";

type Offer = {
  label: string;
  applies: (draft: DocumentView) => boolean;
  effect: (draft: DocumentView) => string;
};

const isFromRun = (draft: DocumentView) => draft.reason === null;

const OFFERS: Record<DraftAction, Offer> = {
  discard: {
    label: "Discard",
    applies: () => true,
    effect: (draft) =>
      isFromRun(draft)
        ? "The draft is dropped, and comes back with the next run. To give up its amount for good, waive it."
        : "The draft is dropped, and the invoice stays as it is.",
  },
  waive: {
    label: "Waive",
    applies: isFromRun,
    effect: (draft) =>
      `These ${money(draft.net, draft.currency)} net are given up for good. No run drafts them again.`,
  },
  offset: {
    label: "Offset",
    applies: ({ holds }) =>
      holds.some(({ hold }) => typeof hold === "object" && "manual_credit" in hold),
    effect: () => "What was credited by hand counts towards this draft. Only the rest is credited.",
  },
  release: {
    label: "Release",
    applies: ({ holds }) => holds.length > 0 && holds.every((it) => it.can_be_released),
    effect: (draft) =>
      `The holds are lifted, and the draft can be issued for its full ${money(draft.net, draft.currency)} net. An open alert stays open.`,
  },
};

export const offersFor = (draft: DocumentView) =>
  (Object.entries(OFFERS) as [DraftAction, Offer][]).filter(([, offer]) => offer.applies(draft));

export function DraftButtons({ draft }: { draft: DocumentView }) {
  return offersFor(draft).map(([action, { label }]) => (
    <DialogButton
      key={action}
      dialog={(close) => <DraftDialog draft={draft} action={action} close={close} />}
    >
      {label}…
    </DialogButton>
  ));
}

type DialogProps = { draft: DocumentView; action: DraftAction; close: () => void };

export function DraftDialog({ draft, action, close }: DialogProps) {
  const { label, effect } = OFFERS[action];
  async function decide(reason: string) {
    const standing = await act("decide_draft", { id: draft.id, action, reason });
    if (!standing) redirect({ screen: "period", period: draft.period });
  }
  return (
    <ActionDialog
      title={`${label} this draft`}
      confirm={label}
      danger={action === "waive"}
      reason="Reason"
      run={decide}
      close={close}
    >
      <Text>{effect(draft)}</Text>
    </ActionDialog>
  );
}
