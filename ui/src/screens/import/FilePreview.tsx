import { Button } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { EventView, Field, Outcome, Preview, ReadOptions } from "@/backend/types";
import { EVENT } from "@/shared/columns";
import { Loaded } from "@/shared/feedback";
import { counted, figure } from "@/shared/format";
import type { Tag } from "@/shared/labels";
import { Section, Status } from "@/shared/layout";
import { type Column, Table } from "@/shared/Table";
import { ColumnMapping, FIELDS } from "./ColumnMapping";
import { OpenQuestion } from "./OpenQuestion";
import { Notes, Outcomes, Rejections } from "./parts";

const OUTCOMES: Record<Outcome, Tag> = {
  accepted: { label: "New", color: "teal" },
  repeat: { label: "Repeat", color: "gray" },
  conflict: { label: "Conflict", color: "orange" },
  rejected: { label: "Rejected", color: "red" },
};

const SAMPLE: Column<EventView & { outcome: Outcome }>[] = [
  { title: "Line", width: 60, cell: (it) => it.line },
  { title: "Event", cell: (it) => it.event_id },
  { title: "Account", cell: (it) => it.account },
  { title: "Metric", cell: (it) => it.metric },
  EVENT.quantity,
  EVENT.occurred,
  EVENT.source,
  { title: "Would be", cell: (it) => <Status {...OUTCOMES[it.outcome]} /> },
];

type Props = {
  name: string;
  preview: UseQueryResult<Preview>;
  answers?: Partial<ReadOptions>;
  answer: (all: Partial<ReadOptions>) => void;
};

export function FilePreview({ name, preview, answers = {}, answer }: Props) {
  const [showsMapping, setShowsMapping] = useState(false);
  const { data, error } = preview;
  const add = (more: Partial<ReadOptions>) => {
    const columns = { ...data?.options.columns, ...answers.columns, ...more.columns };
    answer({ ...answers, ...more, columns });
  };
  const actions = (
    <>
      {Object.keys(answers).length > 0 && (
        <Button onClick={() => answer({})}>Undo my answers</Button>
      )}
      {data && (
        <Button onClick={() => setShowsMapping(!showsMapping)}>
          {showsMapping ? "Hide columns" : "Map columns"}
        </Button>
      )}
    </>
  );
  const scope = (it: Preview) => `${it.whole_file ? "" : "the first "}${counted(it.rows, "row")}`;
  return (
    <Section
      title={name}
      hint={data && `A preview of ${scope(data)}. Nothing is imported yet.`}
      actions={actions}
    >
      {error?.question ? (
        <OpenQuestion question={error.question} message={error.message} answer={add} />
      ) : (
        <Loaded from={preview}>
          {({ layout, counts, notes, rejections, sample }) => (
            <>
              {showsMapping && (
                <ColumnMapping
                  fields={Object.keys(FIELDS) as Field[]}
                  headers={layout.headers}
                  columns={layout.columns}
                  onChange={(columns) => add({ columns })}
                />
              )}
              <Outcomes counts={counts} />
              <Notes notes={notes} />
              {rejections.length > 0 && (
                <Section title={`${figure(counts.rejected)} would be rejected`}>
                  <Rejections rows={rejections} of={counts.rejected} />
                </Section>
              )}
              <Section title="As it is read">
                <Table
                  columns={SAMPLE}
                  rows={sample.map(([it, outcome]) => ({ ...it, outcome }))}
                />
              </Section>
            </>
          )}
        </Loaded>
      )}
    </Section>
  );
}
