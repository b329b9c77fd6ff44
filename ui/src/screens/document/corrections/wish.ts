import type { Cause, Correction, Extent } from "@/backend/types";
import { type Reading, readNumber } from "@/shared/numbers";

/** A correction as the form holds it. */
export type Wish = {
  action: "credit" | "cancel" | "reissue";
  /** Empty for the whole invoice. */
  line: string;
  by: "rest" | "quantity" | "amount" | "percent";
  typed: string;
  cause: Cause;
  reason: string;
};

export const FIRST_WISH: Wish = {
  action: "credit",
  line: "",
  by: "amount",
  typed: "",
  cause: "other",
  reason: "",
};

export const reading = ({ by, typed }: Wish): Reading =>
  readNumber(typed, by === "amount" ? 2 : undefined);

/** None while its number cannot be read. */
export function correctionOf(wish: Wish): Correction | undefined {
  if (wish.action !== "credit") return { cancel: { reissue: wish.action === "reissue" } };
  const { value } = reading(wish);
  const extent = wish.by === "rest" ? "rest" : value && ({ [wish.by]: value } as Extent);
  return extent ? { credit: { line: Number(wish.line) || null, extent } } : undefined;
}
