import type { EventRole, Trace, TracedUnit } from "@/backend/types";
import { toDocument } from "@/shared/columns";
import { counted, figure, money, month } from "@/shared/format";
import { ALERT_KINDS, ALERT_STATUSES, DOCUMENT_KINDS, type Tag } from "@/shared/labels";
import type { Route } from "@/shared/route";

export const ROLES: Record<EventRole, Tag> = {
  counted: { label: "Counted", color: "teal" },
  not_counted: { label: "Not counted", color: "orange" },
  adjustment: { label: "Adjustment", color: "indigo" },
  refused_version: { label: "Refused version", color: "orange" },
  confirmed_version: { label: "Confirmed version", color: "teal" },
  replaced: { label: "Replaced", color: "gray" },
};

/** More events, or deliveries, than this fold into one step. */
const UNFOLDED = 4;

export type Step = { kind: string; title: string; detail: string; to?: Route; warns?: boolean };
export type Path = { from: string; to: string; label?: string };
export type Lineage = { steps: Map<string, Step>; paths: Map<string, Path> };

/** Delivery → event → unit → document → posting → export. */
export function lineageOf(trace: Trace): Lineage {
  const lineage: Lineage = { steps: new Map(), paths: new Map() };
  for (const unit of trace.units) {
    lineage.steps.set(unit.key, {
      kind: "Billable unit",
      title: unit.name,
      detail: `${money(unit.owed, unit.currency)} owed`,
      to: { screen: "lineage", id: unit.key },
    });
    if (trace.event_count <= UNFOLDED) addEvents(lineage, trace, unit);
    else if (unit.event_count > 0) addFoldedEvents(lineage, unit);
    for (const { document, net } of unit.charges) {
      join(lineage, unit.key, document, money(net, unit.currency));
    }
  }
  for (const alert of trace.alerts.filter((it) => it.status !== "gone")) {
    lineage.steps.set(alert.id, {
      kind: `${ALERT_STATUSES[alert.status].label} alert`,
      title: ALERT_KINDS[alert.kind],
      detail: `${money(alert.at_stake, alert.currency)} at stake`,
      to: { screen: "alerts", id: alert.id },
      warns: true,
    });
    join(lineage, alert.id, alert.unit_key);
  }
  addDocuments(lineage, trace);
  return lineage;
}

function join({ paths }: Lineage, from: string, to: string, label?: string) {
  paths.set(JSON.stringify([from, to]), { from, to, label });
}

function addEvents(lineage: Lineage, trace: Trace, unit: TracedUnit) {
  for (const event of trace.events.filter((it) => it.unit === unit.key)) {
    const delivery = `delivery ${event.position.delivery}`;
    const id = `${delivery} row ${event.position.row}`;
    lineage.steps.set(delivery, { kind: "Delivery", title: event.delivery_name, detail: "" });
    lineage.steps.set(id, {
      kind: ROLES[event.role].label,
      title: event.event_id,
      detail: event.quantity ? `Quantity ${figure(event.quantity)}` : "",
      to: { screen: "event", id: event.event_id },
    });
    join(lineage, delivery, id);
    join(lineage, id, unit.key);
  }
}

function addFoldedEvents(lineage: Lineage, unit: TracedUnit) {
  const id = `events ${unit.key}`;
  const title = counted(unit.event_count, "event");
  lineage.steps.set(id, { kind: "Usage", title, detail: "Listed below" });
  join(lineage, id, unit.key);
  const deliveries =
    unit.delivery_count <= UNFOLDED
      ? unit.deliveries
      : [{ id: unit.key, name: counted(unit.delivery_count, "delivery", "deliveries") }];
  for (const delivery of deliveries) {
    lineage.steps.set(`delivery ${delivery.id}`, {
      kind: "Delivery",
      title: delivery.name,
      detail: "",
    });
    join(lineage, `delivery ${delivery.id}`, id);
  }
}

function addDocuments(lineage: Lineage, { documents, postings, exports }: Trace) {
  for (const document of documents) {
    lineage.steps.set(document.id, {
      kind: DOCUMENT_KINDS[document.kind].label,
      title: document.number ?? "Draft",
      detail: `${money(document.gross, document.currency)} gross`,
      to: toDocument(document),
    });
    const rows = postings.filter((row) => row.document === document.number);
    const period = rows[0]?.booked_on.slice(0, 7);
    if (!period) continue;
    const id = `postings ${document.id}`;
    lineage.steps.set(id, {
      kind: "Posted",
      title: month(period),
      detail: [...new Set(rows.map((row) => row.account))].join(", "),
      to: { screen: "monthEnd", period },
    });
    join(lineage, document.id, id);
    for (const { name } of exports.filter((it) => it.month === period)) {
      lineage.steps.set(name, { kind: "Exported", title: "DATEV batch", detail: month(period) });
      join(lineage, id, name);
    }
  }
}
