import { Paper } from "@mantine/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type MouseEvent, type ReactNode, useRef } from "react";
import { go, type Route } from "./route";

export type Column<Row> = {
  title: string;
  cell: (row: Row) => ReactNode;
  /** Neither wraps, and a figure stands on the right. */
  kind?: "figure" | "tight";
  width?: number;
};

type Props<Row> = {
  columns: Column<Row>[];
  rows: Row[];
  /** Where a click on the row leads. For the keyboard, one cell must hold the same link. */
  opens?: (row: Row) => Route;
};

const ROW_HEIGHT = 36;

export function Table<Row>({ rows, ...props }: Props<Row>) {
  return (
    <Paper style={{ overflowX: "auto" }}>
      <table className="table">
        <Head columns={props.columns} />
        <tbody>
          {[...rows.entries()].map(([place, row]) => (
            <Line key={place} row={row} {...props} />
          ))}
        </tbody>
      </table>
    </Paper>
  );
}

/** Scrolls by itself and draws only the rows in view, each on one line. */
export function LongTable<Row>({ rows, maxHeight, ...props }: Props<Row> & { maxHeight: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const inView = useVirtualizer({
    count: rows.length,
    getScrollElement: () => frame.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  }).getVirtualItems();
  const first = inView[0]?.index ?? 0;
  return (
    <Paper ref={frame} className="scrolls" mah={maxHeight}>
      <table className="table fixed">
        <Head columns={props.columns} />
        <tbody>
          <tr style={{ height: first * ROW_HEIGHT }} />
          {inView.map(({ index }) => (
            <Line key={index} row={rows[index] as Row} {...props} />
          ))}
          <tr style={{ height: (rows.length - first - inView.length) * ROW_HEIGHT }} />
        </tbody>
      </table>
    </Paper>
  );
}

function Head<Row>({ columns }: { columns: Column<Row>[] }) {
  return (
    <thead>
      <tr>
        {columns.map(({ title, kind, width }) => (
          <th key={title} data-cell={kind} style={{ width }}>
            {title}
          </th>
        ))}
      </tr>
    </thead>
  );
}

function Line<Row>({ row, columns, opens }: Omit<Props<Row>, "rows"> & { row: Row }) {
  const open = ({ target }: MouseEvent) => {
    if (opens && !(target as Element).closest("a, button")) go(opens(row));
  };
  return (
    <tr data-opens={opens && ""} onClick={open}>
      {columns.map(({ title, kind, cell }) => (
        <td key={title} data-cell={kind}>
          {cell(row)}
        </td>
      ))}
    </tr>
  );
}
