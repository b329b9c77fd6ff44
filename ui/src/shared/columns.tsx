import type { DocumentView, EventView, Money } from "@/backend/types";
import { euros, figure, isZero, money } from "./format";
import { DOCUMENT_KINDS, documentState } from "./labels";
import { Status } from "./layout";
import { EventLink, Link } from "./links";
import { Moment } from "./overview";
import type { Route } from "./route";
import type { Column } from "./Table";

export const toDocument = ({ id }: DocumentView): Route => ({ screen: "document", id });

export const DOCUMENT = {
  number: {
    title: "Number",
    kind: "tight",
    width: 150,
    cell: (it) => <Link to={toDocument(it)}>{it.number ?? "Draft"}</Link>,
  },
  kind: { title: "Kind", kind: "tight", width: 110, cell: (it) => DOCUMENT_KINDS[it.kind].label },
  state: { title: "Status", width: 110, cell: (it) => <Status {...documentState(it)} /> },
  net: { title: "Net", kind: "figure", width: 115, cell: (it) => money(it.net, it.currency) },
  tax: { title: "VAT", kind: "figure", width: 105, cell: (it) => money(it.tax, it.currency) },
  gross: { title: "Gross", kind: "figure", width: 115, cell: (it) => money(it.gross, it.currency) },
} satisfies Record<string, Column<DocumentView>>;

export const EVENT = {
  id: { title: "Event", kind: "tight", cell: (it) => <EventLink id={it.event_id} /> },
  occurred: { title: "Occurred", kind: "tight", cell: (it) => <Moment at={it.occurred_at} /> },
  received: { title: "Received", kind: "tight", cell: (it) => <Moment at={it.received_at} /> },
  quantity: { title: "Quantity", kind: "figure", cell: (it) => it.quantity && figure(it.quantity) },
  source: { title: "Source", cell: (it) => it.source },
  delivery: { title: "Came in", cell: (it) => `${it.delivery_name}, line ${figure(it.line)}` },
} satisfies Record<string, Column<EventView>>;

export const eurosOrBlank = (amount: Money) => (isZero(amount) ? null : euros(amount));

export const LEDGER: Column<{ account: string; name: string; debit: Money; credit: Money }>[] = [
  { title: "Account", width: 70, cell: (it) => it.account },
  { title: "Name", cell: (it) => it.name },
  { title: "Debit", kind: "figure", cell: (it) => eurosOrBlank(it.debit) },
  { title: "Credit", kind: "figure", cell: (it) => eurosOrBlank(it.credit) },
];
