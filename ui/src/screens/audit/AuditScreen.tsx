import type { ReactNode } from "react";
import { call } from "@/backend/tauri";
import type { AuditEntry } from "@/backend/types";
import { Loaded } from "@/shared/feedback";
import { month } from "@/shared/format";
import { Page } from "@/shared/layout";
import { DocumentLink, EventLink, Link } from "@/shared/links";
import { Moment } from "@/shared/overview";
import { type Column, Table } from "@/shared/Table";
import { usePages } from "@/shared/usePages";

/** The log holds actions as text. One that is not named here is shown as it is stored. */
const ACTIONS: Record<string, string> = {
  init: "Created the books",
  setup: "Applied a setup",
  import: "Imported",
  receive: "Received",
  withdraw: "Withdrew",
  run: "Ran",
  decide: "Decided",
  issue: "Issued",
  release: "Released",
  waive: "Waived",
  offset: "Offset",
  discard: "Discarded",
  adjust: "Adjusted",
  close: "Closed",
  render: "Made the PDF",
  export_pdf: "Exported PDF",
  export_xrechnung: "Exported XRechnung",
  export_datev: "Exported DATEV",
  create_token: "Created a token",
  revoke_token: "Revoked a token",
};

const COLUMNS: Column<AuditEntry>[] = [
  { title: "No.", kind: "figure", width: 50, cell: (it) => it.id },
  { title: "When", kind: "tight", cell: (it) => <Moment at={it.at} /> },
  { title: "Who", cell: (it) => it.actor },
  { title: "Action", kind: "tight", cell: (it) => ACTIONS[it.action] ?? it.action },
  { title: "On", kind: "tight", cell: subject },
  { title: "Detail", cell: (it) => <span className="prose">{it.detail}</span> },
];

function subject({ action, subject }: AuditEntry): ReactNode {
  const isPeriod = /^\d{4}-\d\d$/.test(subject);
  if (action.endsWith("_token")) return subject;
  if (isPeriod) return <Link to={{ screen: "period", period: subject }}>{month(subject)}</Link>;
  if (["issue", "render", "export_xrechnung", "export_pdf"].includes(action))
    return <DocumentLink number={subject} />;
  if (action === "adjust") return <EventLink id={subject} />;
  if (action === "setup") return `Revision ${subject}`;
  if (subject.startsWith("alert_"))
    return <Link to={{ screen: "alerts", id: subject }}>An alert</Link>;
  if (subject.includes("doc_")) return <span title={subject}>A draft</span>;
  return subject.replace(/^run_/, "Run ").replace(/^delivery_/, "Delivery ");
}

export function AuditScreen() {
  const log = usePages(["audit_log"], (page) => call("audit_log", page));
  return (
    <Page title="Audit log" hint="Who did what, when and why. Entries are only ever added.">
      <Loaded from={log}>{(entries) => <Table columns={COLUMNS} rows={entries} />}</Loaded>
      {log.more}
    </Page>
  );
}
