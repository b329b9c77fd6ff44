import type { DocumentDetail } from "@/backend/types";
import { DialogButton } from "@/shared/actions";
import { isZero } from "@/shared/format";
import { CancelDialog } from "./CancelDialog";
import { CreditDialog } from "./CreditDialog";

export function CorrectionButtons({ detail, number }: { detail: DocumentDetail; number: string }) {
  if (detail.document.cancelled_by || detail.creditable.every(isZero)) return null;
  return (
    <>
      <DialogButton
        dialog={(close) => <CreditDialog detail={detail} number={number} close={close} />}
      >
        Credit a line…
      </DialogButton>
      <DialogButton dialog={(close) => <CancelDialog number={number} close={close} />}>
        Cancel invoice…
      </DialogButton>
    </>
  );
}
