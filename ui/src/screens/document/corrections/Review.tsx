import { Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Cause, DocumentDetail, Failure, Totals } from "@/backend/types";
import { LEDGER } from "@/shared/columns";
import { Problem } from "@/shared/feedback";
import { day, money, month } from "@/shared/format";
import { CAUSES, kindName } from "@/shared/labels";
import { Facts, Section } from "@/shared/layout";
import { type Column, Table } from "@/shared/Table";
import { Holds } from "../Holds";
import { reissues } from "./issue";

type FrameProps = {
  title: string;
  failure: Failure | null;
  /** The other ways to go on, which stand apart from `buttons`. */
  aside: ReactNode;
  buttons: ReactNode;
  close: () => void;
  children: ReactNode;
};

export function ReviewDialog({ title, failure, aside, buttons, close, children }: FrameProps) {
  return (
    <Modal opened title={title} size={1180} xOffset={24} yOffset={24} onClose={close}>
      <Stack gap="sm" h="calc(100vh - 142px)">
        <div className="review">{children}</div>
        <Problem failure={failure} />
        <Group gap="xs" wrap="nowrap">
          {aside}
          <Text c="dimmed" flex={1} ta="right">
            Once issued, it is never changed or deleted.
          </Text>
          {buttons}
        </Group>
      </Stack>
    </Modal>
  );
}

type Props = { draft: DocumentDetail; cause?: Cause; pages: ReactNode };

/** All that a person should see before issuing a correction. */
export function Review({ draft: { document, postings, standing }, cause, pages }: Props) {
  const bookedOn = postings[0]?.booked_on;
  const own = { ...document, name: `This ${kindName(document)}` };
  const rows = standing
    ? [
        { ...standing.billed, name: `Billed on ${document.corrects}` },
        { ...standing.credited, name: "Credited already" },
        own,
        { ...standing.remaining, name: "Would remain" },
      ]
    : [own];
  type Row = Totals & { name: string };
  const weighted = (row: Row, text: string) => (row === own ? <b>{text}</b> : text);
  const amount = (title: string, of: keyof Totals): Column<Row> => ({
    title,
    kind: "figure",
    cell: (it) => weighted(it, money(it[of], document.currency)),
  });
  const columns: Column<Row>[] = [
    { title: "", cell: (it) => weighted(it, it.name) },
    amount("Net", "net"),
    amount("VAT", "tax"),
    amount("Gross", "gross"),
  ];
  const notes = document.lines.flatMap(({ name, note }) => (note ? [`${name}: ${note}`] : []));
  return (
    <>
      <div className="scrolls">
        <Holds draft={document} />
        <Section
          title="Amounts"
          hint={reissues(document) && "A new invoice is drafted once this is issued."}
        >
          <Table columns={columns} rows={rows} />
        </Section>
        <Facts
          of={{
            "Booked on": bookedOn && day(bookedOn),
            "VAT month": bookedOn && month(bookedOn.slice(0, 7)),
            Cause: cause && CAUSES[cause],
            Reason: document.reason ?? (notes.join("\n") || null),
          }}
        />
        {postings.length > 0 && (
          <Section title="Postings">
            <Table columns={LEDGER} rows={postings} />
          </Section>
        )}
      </div>
      <section aria-label="The finished document" className="scrolls desk">
        {pages}
      </section>
    </>
  );
}
