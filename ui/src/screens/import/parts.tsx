import { List, Text } from "@mantine/core";
import { call, choose } from "@/backend/tauri";
import type { Counts, RejectedRow } from "@/backend/types";
import { ActionButton } from "@/shared/actions";
import { tell } from "@/shared/feedback";
import { figure } from "@/shared/format";
import { Facts } from "@/shared/layout";
import { type Column, Table } from "@/shared/Table";

const REJECTED: Column<RejectedRow>[] = [
  { title: "Line", width: 60, cell: (it) => it.line },
  { title: "Event", cell: (it) => it.event_id },
  { title: "Why", cell: (it) => it.reason },
];

export function Outcomes({ counts }: { counts: Counts }) {
  return (
    <Facts
      large
      of={{
        New: figure(counts.accepted),
        "Of these, late": figure(counts.late),
        Repeats: figure(counts.repeats),
        Conflicts: figure(counts.conflicts),
        Rejected: figure(counts.rejected),
      }}
    />
  );
}

export function Notes({ notes }: { notes: string[] }) {
  return (
    <List c="dimmed" mb={4}>
      {notes.map((note) => (
        <List.Item key={note}>{note}</List.Item>
      ))}
    </List>
  );
}

export function Rejections({ rows, of }: { rows: RejectedRow[]; of: number }) {
  return (
    <>
      <Table columns={REJECTED} rows={rows} />
      {of > rows.length && <Text c="dimmed">And {figure(of - rows.length)} more.</Text>}
    </>
  );
}

export function SaveRejectedButton({ delivery }: { delivery: number }) {
  const save = () =>
    choose("Folder for the rejected rows", { pick: "folder" }, async (folder) => {
      const path = await call("save_rejected_rows", { delivery, folder });
      tell("Saved the rejected rows", `Mend them, and drop the file here: ${path}`);
    });
  return <ActionButton run={save}>Save rejected rows…</ActionButton>;
}
