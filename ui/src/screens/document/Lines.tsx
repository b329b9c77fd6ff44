import { Group, Stack, Text } from "@mantine/core";
import type { Currency, DocumentView, LineView, Measure, Tax, TaxCase } from "@/backend/types";
import { dayRange, figure, money, percent } from "@/shared/format";
import { Section } from "@/shared/layout";
import { Link } from "@/shared/links";
import { type Column, Table } from "@/shared/Table";

const TAX_CASES: Record<TaxCase, (rate: Tax["rate"]) => string> = {
  domestic: (rate) => `VAT ${percent(rate)}`,
  domestic_reduced: (rate) => `VAT ${percent(rate)}`,
  reverse_charge: () => "VAT, reverse charge",
  outside_eu: () => "VAT, not taxable here",
  oss: (rate) => `VAT ${percent(rate)}, OSS`,
  small_business: () => "No VAT, § 19 UStG",
};

const MEASURES: Record<Measure, [one: string, many: string]> = {
  units: ["", ""],
  days: [" day", " days"],
  months: [" month", " months"],
  quarters: [" quarter", " quarters"],
  years: [" year", " years"],
  lump_sum: ["", ""],
};

const measured = (quantity: string, measure: Measure) =>
  figure(quantity) + MEASURES[measure][quantity === "1" ? 0 : 1];

function price({ rate, measure }: LineView, currency: Currency): string {
  const amount = money(rate.price, currency, 20);
  return rate.per === "1" ? amount : `${amount} per ${measured(rate.per, measure)}`;
}

export function Lines({ document }: { document: DocumentView }) {
  const { lines, vat, currency } = document;
  const columns: Column<LineView>[] = [
    { title: "Line", width: 50, cell: (it) => lines.indexOf(it) + 1 },
    {
      title: "Item",
      cell: (it) => (
        <>
          <Link to={{ screen: "lineage", id: it.unit_key }}>{it.name}</Link>
          {it.note && <Text c="dimmed">{it.note}</Text>}
        </>
      ),
    },
    { title: "Days of supply", kind: "tight", cell: (it) => dayRange(it.first_day, it.last_day) },
    { title: "Quantity", kind: "figure", cell: (it) => measured(it.quantity, it.measure) },
    { title: "Price", kind: "figure", cell: (it) => price(it, currency) },
    { title: "Net", kind: "figure", cell: (it) => money(it.net, currency) },
  ];
  const total = (name: string, amount: string, weight?: number) => (
    <Group key={name} justify="space-between" fw={weight}>
      <span>{name}</span>
      <span>{money(amount, currency)}</span>
    </Group>
  );
  return (
    <Section title="Lines">
      <Table columns={columns} rows={lines} />
      <Stack className="figures" gap={4} w={280} ml="auto" pr={13}>
        {total("Net", document.net)}
        {vat.map(({ tax, amount }) => total(TAX_CASES[tax.case](tax.rate), amount))}
        {total("Gross", document.gross, 600)}
      </Stack>
    </Section>
  );
}
