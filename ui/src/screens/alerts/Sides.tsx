import type { Overlap, Shared, Side } from "@/backend/types";
import { day, dayRange } from "@/shared/format";
import { Section } from "@/shared/layout";
import { Link } from "@/shared/links";
import { type Column, Table } from "@/shared/Table";

const SHARED: Column<Shared>[] = [
  { title: "Item", cell: (it) => <Link to={{ screen: "lineage", id: it.unit }}>{it.name}</Link> },
  { title: "Shared days", cell: ({ days }) => dayRange(days.first_day, days.last_day) },
];

export function Sides({ overlap, sides }: { overlap: Overlap; sides: Side[] }) {
  const stays = ({ source }: Side) =>
    "contract" in source && source.contract === overlap.pair.stays;
  const columns: Column<Side>[] = [
    {
      title: "Agreement",
      cell: ({ source }) => ("contract" in source ? source.contract : `One-off ${source.one_off}`),
    },
    { title: "For", cell: (it) => it.name },
    {
      title: "Runs",
      kind: "tight",
      cell: (it) =>
        it.last_day ? dayRange(it.first_day, it.last_day) : `From ${day(it.first_day)}`,
    },
    { title: "Order", cell: (it) => it.order_number },
    {
      title: "If only one bills",
      kind: "tight",
      cell: (it) => (stays(it) ? "Stays" : "Gives way"),
    },
  ];
  const sharesUsage = overlap.shared.some(({ unit }) => unit.startsWith("usage/"));
  return (
    <>
      <Section title="The two sides">
        <Table columns={columns} rows={sides} />
      </Section>
      <Section
        title="What both charge for"
        hint={sharesUsage && "Usage is billed once, by the later contract, whatever you decide."}
      >
        <Table columns={SHARED} rows={overlap.shared} />
      </Section>
    </>
  );
}
