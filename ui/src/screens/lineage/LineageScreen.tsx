import { Button, Group, Pagination, TextInput } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useState } from "react";
import { question } from "@/backend/queries";
import type { Trace, TracedEvent } from "@/backend/types";
import { EVENT } from "@/shared/columns";
import { Loaded } from "@/shared/feedback";
import { counted, figure, month } from "@/shared/format";
import { Empty, Page, Section, Status } from "@/shared/layout";
import { DocumentLink } from "@/shared/links";
import { go } from "@/shared/route";
import { type Column, Table } from "@/shared/Table";
import { Graph } from "./Graph";
import { ROLES } from "./steps";

const COLUMNS: Column<TracedEvent>[] = [
  EVENT.id,
  EVENT.occurred,
  EVENT.source,
  EVENT.quantity,
  { title: "Repeats", kind: "figure", cell: (it) => it.repeats > 0 && figure(it.repeats) },
  {
    title: "Role",
    cell: (it) => (
      <Group gap={4}>
        <Status {...ROLES[it.role]} />
        {it.after_window && <Status label="After the late window" color="gray" />}
      </Group>
    ),
  },
  {
    title: "Billed on",
    kind: "tight",
    cell: (it) => it.billed_on && <DocumentLink number={it.billed_on} />,
  },
];

export function LineageScreen({ id }: { id?: string }) {
  if (id) return <Lineage id={id} />;
  return (
    <Page title="Lineage" actions={<Lookup />}>
      <Empty
        title="Follow usage from its file to the ledger"
        hint="Type an event id or a document number above. Every document and alert also has a way here."
      />
    </Page>
  );
}

function Lineage({ id }: { id: string }) {
  const [page, setPage] = useState(1);
  const trace = useQuery({ ...question("trace", { id, page }), placeholderData: keepPreviousData });
  const unit = trace.data?.units[0];
  return (
    <Page
      back
      title="Lineage"
      hint={unit && `${unit.customer_name} · ${month(unit.period)}`}
      actions={<Lookup />}
    >
      <Loaded from={trace}>
        {(trace) => (
          <>
            <Graph trace={trace} />
            {trace.event_count > 0 && <Events trace={trace} onPage={setPage} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Events({ trace, onPage }: { trace: Trace; onPage: (page: number) => void }) {
  const item: Column<TracedEvent> = {
    title: "Item",
    cell: (it) => trace.units.find((unit) => unit.key === it.unit)?.name,
  };
  return (
    <Section
      title={counted(trace.event_count, "event")}
      actions={
        <Pagination hideWithOnePage total={trace.pages} value={trace.page} onChange={onPage} />
      }
    >
      <Table columns={COLUMNS.toSpliced(2, 0, item)} rows={trace.events} />
    </Section>
  );
}

function Lookup() {
  const [id, setId] = useState("");
  return (
    <Group
      component="form"
      gap="xs"
      onSubmit={(event) => {
        event.preventDefault();
        go({ screen: "lineage", id: id.trim() });
      }}
    >
      <TextInput
        w={260}
        aria-label="Event id or document number"
        placeholder="Event id or document number"
        leftSection={<Search size={14} />}
        value={id}
        onChange={(event) => setId(event.target.value)}
      />
      <Button type="submit">Trace</Button>
    </Group>
  );
}
