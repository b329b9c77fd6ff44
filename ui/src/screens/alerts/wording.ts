import type { Alert, AlertGroup } from "@/backend/types";
import { figure, isNegative, isZero, money, unsigned } from "@/shared/format";

type Choices = { confirm: string; dismiss: string };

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

/** Names the two outcomes, of `only` one case or of them all. */
export function choicesOf({ kind, overlap }: Alert, only?: AlertGroup): Choices {
  switch (kind) {
    case "conflict":
      return versionChoices(only);
    case "twin_events":
      return {
        confirm: only ? "Count it once" : "Count each once",
        dismiss: only?.others.length === 1 ? "Bill both" : "Bill them all",
      };
    case "overlap": {
      const stays = overlap && "one_off" in overlap.pair.gives_way ? "fee" : "later contract";
      return { confirm: `Bill only the ${stays}`, dismiss: "Bill both" };
    }
  }
}

/** What confirming the whole alert does to the bill. */
export function effect({ at_stake, currency, documents }: Alert): string {
  if (isZero(at_stake)) return "leaves the amount as it is";
  const net = `${money(unsigned(at_stake), currency)} net`;
  if (documents.length > 0) {
    return `drafts a ${isNegative(at_stake) ? "follow-up" : "credit note"} for ${net}`;
  }
  return isNegative(at_stake) ? `adds ${net} to the bill` : `takes ${net} off the bill`;
}
