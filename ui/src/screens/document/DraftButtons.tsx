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

export function DraftButtons({ draft }: { draft: DocumentView }) {
  async function decide(action: DraftAction, reason: string) {
    const standing = await act("decide_draft", { id: draft.id, action, reason });
    if (!standing) redirect({ screen: "period", period: draft.period });
  }
  const offers = Object.entries(OFFERS).filter(([, offer]) => offer.applies(draft));
  return offers.map(([action, { label, effect }]) => (
    <DialogButton
      key={action}
      dialog={(close) => (
        <ActionDialog
          title={`${label} this draft`}
          confirm={label}
          danger={action === "waive"}
          reason="Reason"
          run={(reason) => decide(action as DraftAction, reason)}
          close={close}
        >
          <Text>{effect(draft)}</Text>
        </ActionDialog>
      )}
    >
      {label}…
    </DialogButton>
  ));
}
