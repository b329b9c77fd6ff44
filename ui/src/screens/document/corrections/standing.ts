import type { CorrectionPreview, DocumentDetail, DocumentView, Totals } from "@/backend/types";
import { DOCUMENT_KINDS } from "@/shared/labels";

export type Standing = Pick<CorrectionPreview, "billed" | "credited" | "remaining">;

/** What would stand of an invoice after a drafted credit that already exists. */
export function standing(invoice: DocumentDetail, draft: DocumentView): Standing {
  const credits = invoice.corrections.filter(
    (it) => it.id !== draft.id && DOCUMENT_KINDS[it.kind].credits && (it.number ?? it.reason),
  );
  const credited = (of: keyof Totals) => credits.reduce((sum, it) => sum + cents(it[of]), 0n);
  return {
    billed: invoice.document,
    credited: totals(credited),
    remaining: totals((of) => cents(invoice.document[of]) - credited(of) - cents(draft[of])),
  };
}

/** The books write every amount with two places. */
const cents = (amount: string) => BigInt(amount.replace(".", ""));

/** With an exponent, which Intl reads exactly. */
function totals(centsOf: (of: keyof Totals) => bigint): Totals {
  const amount = (of: keyof Totals) => `${centsOf(of)}e-2`;
  return { net: amount("net"), tax: amount("tax"), gross: amount("gross") };
}
