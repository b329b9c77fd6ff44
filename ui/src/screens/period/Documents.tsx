import { SegmentedControl, TextInput } from "@mantine/core";
import { Search } from "lucide-react";
import { useDeferredValue, useState } from "react";
import { useAsk } from "@/backend/queries";
import type { DocumentView, Period } from "@/backend/types";
import { DOCUMENT, toDocument } from "@/shared/columns";
import { Loaded } from "@/shared/feedback";
import { figure } from "@/shared/format";
import { Empty, Section } from "@/shared/layout";
import { LinkButton } from "@/shared/links";
import { type Column, LongTable } from "@/shared/Table";

const { number, kind, state, net, tax, gross } = DOCUMENT;
const customer: Column<DocumentView> = { title: "Customer", cell: (it) => it.customer_name };
const COLUMNS = [number, customer, kind, state, net, tax, gross];

const FILTERS = {
  All: () => true,
  Drafts: (it) => it.status === "draft",
  Held: (it) => it.holds.length > 0,
  Issued: (it) => it.status === "issued",
  Disputed: (it) => it.dispute !== null,
} satisfies Record<string, (it: DocumentView) => boolean>;

/** What needs a person comes first. */
const urgency = (it: DocumentView) =>
  Number(FILTERS.Held(it)) + Number(FILTERS.Drafts(it) || FILTERS.Disputed(it));

export function Documents({ period }: { period: Period }) {
  return (
    <Loaded from={useAsk("documents", { period })}>
      {(documents) =>
        documents.length > 0 ? (
          <List documents={documents} />
        ) : (
          <Empty
            title="No documents in this period"
            hint="Drafts appear once a contract has a fee or usage in it."
            actions={<LinkButton to={{ screen: "import" }}>Import usage</LinkButton>}
          />
        )
      }
    </Loaded>
  );
}

function List({ documents }: { documents: DocumentView[] }) {
  const [filter, setFilter] = useState<keyof typeof FILTERS>("All");
  const [search, setSearch] = useState("");
  const wanted = useDeferredValue(search).trim().toLowerCase();
  const rows = documents
    .filter(FILTERS[filter])
    .filter((it) =>
      [it.customer_name, it.customer, it.number].join().toLowerCase().includes(wanted),
    )
    .sort((one, other) => urgency(other) - urgency(one));
  const filters = Object.entries(FILTERS).map(([value, keep]) => ({
    value,
    label: `${value} ${figure(documents.filter(keep).length)}`,
  }));
  const actions = (
    <>
      <SegmentedControl
        data={filters}
        value={filter}
        onChange={(value) => setFilter(value as typeof filter)}
      />
      <TextInput
        aria-label="Search documents"
        placeholder="Customer or number"
        leftSection={<Search size={14} />}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
    </>
  );
  return (
    <Section title="Documents" actions={actions}>
      {rows.length > 0 ? (
        <LongTable
          columns={COLUMNS}
          rows={rows}
          opens={toDocument}
          maxHeight="calc(100vh - 230px)"
        />
      ) : (
        <Empty title="No document matches" hint="Change the search or the filter." />
      )}
    </Section>
  );
}
