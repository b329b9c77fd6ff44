import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { AlertGroup, AlertKind, EventView } from "@/backend/types";
import { EVENT } from "@/shared/columns";
import { counted } from "@/shared/format";
import { isAdjustment } from "./wording";

/** More do not fit side by side. */
const OTHERS_SHOWN = 3;

type Field = {
  name: string;
  value: (it: EventView) => string | null | undefined;
  cell?: (it: EventView) => ReactNode;
};

const FIELDS: Field[] = [
  { name: "Event", value: (it) => it.event_id, cell: EVENT.id.cell },
  { name: "Quantity", value: (it) => it.quantity, cell: EVENT.quantity.cell },
  { name: "Occurred", value: (it) => it.occurred_at, cell: EVENT.occurred.cell },
  { name: "Account", value: (it) => it.account },
  { name: "Sub-account", value: (it) => it.sub_account },
  { name: "Metric", value: (it) => it.metric },
  { name: "Source", value: (it) => it.source },
  { name: "Corrects", value: (it) => it.corrects },
];

/** These say nothing about the usage, so a difference in them is not marked. */
const ARRIVAL: Field[] = [EVENT.received, EVENT.delivery].map(({ title, cell }) => ({
  name: title,
  value: () => title,
  cell,
}));

export function Comparison({ kind, group }: { kind: AlertKind; group: AlertGroup }) {
  const events = [group.first, ...group.others.slice(-OTHERS_SHOWN)];
  const hidden = group.others.length - OTHERS_SHOWN;
  const names = new Set(events.flatMap((it) => Object.keys(it.properties)));
  const properties = [...names].map(
    (name): Field => ({ name, value: (it) => it.properties[name] }),
  );
  const fields = [...FIELDS, ...properties, ...ARRIVAL].filter((it) => events.some(it.value));
  const key = ({ position }: EventView) => `${position.delivery}/${position.row}`;
  const [first, other] =
    kind === "conflict" ? ["First version", "Later version"] : ["Goes on counting", "Its twin"];
  const heading = (event: EventView) => {
    if (event === group.first) return first;
    return isAdjustment(group) ? "Waiting adjustment" : other;
  };
  return (
    <Paper style={{ overflow: "hidden" }}>
      <table className="table comparison">
        <thead>
          <tr>
            <th style={{ width: 110 }}>Field</th>
            {events.map((event) => (
              <th key={key(event)}>{heading(event)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...fields.entries()].map(([place, { name, value, cell = value }]) => {
            const differs = new Set(events.map(value)).size > 1;
            return (
              <tr key={place}>
                <th>{name}</th>
                {events.map((event) => (
                  <td key={key(event)}>
                    {differs ? <mark>{cell(event) ?? "none"}</mark> : cell(event)}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {hidden > 0 && (
        <Text c="dimmed" p="xs">
          The lineage lists {counted(hidden, "more record")} of this case.
        </Text>
      )}
    </Paper>
  );
}
