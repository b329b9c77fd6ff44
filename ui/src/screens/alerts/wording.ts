import type { Alert, AlertGroup, AlertKind, Cause } from "@/backend/types";
import { euros, figure, isNegative, isZero, unsigned } from "@/shared/format";

export const CAUSES: Record<Cause, string> = {
  retry: "A retry with a new id",
  identity: "Two sources or accounts",
  time_boundary: "A time boundary",
  contract_overlap: "Overlapping contracts",
  rule_overlap: "Overlapping rules",
  resubmission: "Sent a second time",
  producer_fault: "A faulty sender",
  other: "Something else",
};

type Choices = { confirm: string; dismiss: string };

type Wording = {
  first: string;
  other: string;
  /** Names the two outcomes, of one case or of several. */
  choices: (only?: AlertGroup) => Choices;
};

export function isAdjustment({ first, others }: AlertGroup): boolean {
  return others.every((it) => it.corrects === first.event_id);
}

function versionChoices(only?: AlertGroup): Choices {
  if (!only) return { confirm: "Bill the newest versions", dismiss: "Keep the first versions" };
  if (isAdjustment(only)) return { confirm: "Apply the adjustment", dismiss: "Ignore it" };
  const [first, newest] = [only.first.quantity, only.others.at(-1)?.quantity];
  return first && newest && first !== newest
    ? { confirm: `Bill ${figure(newest)}`, dismiss: `Keep ${figure(first)}` }
    : { confirm: "Bill the newest version", dismiss: "Keep the first version" };
}

export const WORDING: Record<AlertKind, Wording> = {
  conflict: { first: "First version", other: "Later version", choices: versionChoices },
  twin_events: {
    first: "Goes on counting",
    other: "Its twin",
    choices: (only) => ({
      confirm: only ? "Count it once" : "Count each once",
      dismiss: only?.others.length === 1 ? "Bill both" : "Bill them all",
    }),
  },
};

/** What confirming the whole alert does to the bill. */
export function effect({ at_stake, documents }: Alert): string {
  if (isZero(at_stake)) return "leaves the amount as it is";
  const net = `${euros(unsigned(at_stake))} net`;
  if (documents.length > 0) {
    return `drafts a ${isNegative(at_stake) ? "follow-up" : "credit note"} for ${net}`;
  }
  return isNegative(at_stake) ? `adds ${net} to the bill` : `takes ${net} off the bill`;
}
