import { Radio, SimpleGrid, TextInput } from "@mantine/core";
import type { Cause, DocumentDetail } from "@/backend/types";
import { Choice } from "@/shared/Choice";
import { figure, isNegative, isZero, money } from "@/shared/format";
import { CAUSES } from "@/shared/labels";
import { NumberField } from "@/shared/NumberField";
import { reading, type Wish } from "./wish";

const ACTIONS: [Wish["action"], label: string, effect: string][] = [
  ["credit", "Credit", "Gives back all or a part. No run bills it again."],
  ["cancel", "Cancel for good", "Takes the invoice back. No run bills it again."],
  ["reissue", "Cancel and reissue", "A new invoice is drafted, from today's setup and usage."],
];

const EXTENTS: [Wish["by"], string][] = [
  ["amount", "An amount"],
  ["percent", "A percentage"],
  ["quantity", "A quantity"],
  ["rest", "All that still stands"],
];

type Props = { invoice: DocumentDetail; wish: Wish; change: (part: Partial<Wish>) => void };

export function WishFields(props: Props) {
  const { wish, change } = props;
  return (
    <>
      {ACTIONS.map(([action, label, effect]) => (
        <Radio
          key={action}
          name="action"
          label={label}
          description={effect}
          checked={wish.action === action}
          onChange={() => change({ action })}
        />
      ))}
      {wish.action === "credit" && <CreditFields {...props} />}
      <Choice
        label="Cause, for your records"
        of={Object.entries(CAUSES) as [Cause, string][]}
        value={wish.cause}
        onChange={(cause) => change({ cause })}
      />
      <TextInput
        label="Reason, which the customer will read"
        value={wish.reason}
        onChange={(event) => change({ reason: event.target.value })}
      />
    </>
  );
}

function CreditFields({ invoice: { document, creditable }, wish, change }: Props) {
  const { currency } = document;
  const lines = document.lines.flatMap(({ name, quantity }, at): [string, string][] => {
    const most = creditable[at] ?? "0";
    const label = `${at + 1}. ${figure(quantity)} × ${name}, up to ${money(most, currency)}`;
    return isZero(most) || isNegative(most) ? [] : [[`${at + 1}`, label]];
  });
  const labels = {
    amount: `Net amount in ${currency}`,
    percent: "Percent of what was billed",
    quantity: "Quantity, at the line's price",
  };
  // A quantity needs a line, and its number must not turn into money unseen.
  const chooseLine = (line: string) =>
    change(!line && wish.by === "quantity" ? { line, by: "amount", typed: "" } : { line });
  return (
    <>
      <Choice
        label="What to credit"
        of={[["", "The whole invoice"], ...lines]}
        value={wish.line}
        onChange={chooseLine}
      />
      <SimpleGrid cols={2} spacing="xs">
        <Choice
          label="How much"
          of={EXTENTS.filter(([by]) => wish.line || by !== "quantity")}
          value={wish.by}
          onChange={(by) => change({ by, typed: "" })}
        />
        {wish.by !== "rest" && (
          <NumberField
            label={labels[wish.by]}
            typed={wish.typed}
            reading={reading(wish)}
            onChange={(typed) => change({ typed })}
          />
        )}
      </SimpleGrid>
    </>
  );
}
