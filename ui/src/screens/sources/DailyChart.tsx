import "uplot/dist/uPlot.min.css";

import { Group, Paper, Text, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";
import type { SourceDay } from "@/backend/types";
import { day, shortDay } from "@/shared/format";
import { useOverview } from "@/shared/overview";

export type Measure = { label: string; color: string; of: (day: SourceDay) => number | null };

type Props = {
  title: string;
  measures: Measure[];
  format: (value: number) => string;
  bars?: boolean;
  days: SourceDay[];
  /** How many days up to today the chart covers. */
  span: number;
};

const HEIGHT = 130;
const DAY_MS = 86_400_000;
const dayNumber = (iso: string) => Date.parse(iso) / DAY_MS;

/** Its legend gives the values of the day under the pointer, or else of the last day. */
export function DailyChart({ title, measures, format, bars, days, span }: Props) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const canvas = useRef<HTMLDivElement>(null);
  const isDark = useComputedColorScheme() === "dark";
  const today = dayNumber(useOverview().today);
  const [pointed, setPointed] = useState<number | null>();

  useEffect(() => {
    if (!canvas.current || width === 0) return;
    const axis: uPlot.Axis = {
      stroke: isDark ? "#999ca6" : "#646975",
      font: "11px 'Inter Variable'",
      ticks: { show: false },
      grid: { stroke: isDark ? "#2c2e34" : "#e6e7eb", width: 1 },
    };
    const series = measures.map(
      ({ color }): uPlot.Series => ({
        stroke: color,
        width: bars ? 0 : 1.5,
        points: { show: !bars, size: 4, fill: color },
        ...(bars && { fill: color, paths: uPlot.paths.bars?.({ size: [0.7, 6] }) }),
      }),
    );
    const options: uPlot.Options = {
      width,
      height: HEIGHT,
      legend: { show: false },
      cursor: { y: false, drag: { x: false } },
      hooks: { setCursor: [(plot) => setPointed(plot.cursor.idx)] },
      scales: {
        x: { time: false, range: [today - span, today + span / 40] },
        y: { range: (_plot, _least, most) => [0, Math.max(most * 1.1, 1)] },
      },
      axes: [
        {
          ...axis,
          size: 24,
          space: 60,
          grid: { show: false },
          values: (_, ticks) => ticks.map((tick) => shortDay(new Date(tick * DAY_MS))),
        },
        { ...axis, size: 58, values: (_, ticks) => ticks.map(format) },
      ],
      series: [{}, ...series],
    };
    const values = measures.map(({ of }) => days.map(of));
    const plot = new uPlot(
      options,
      [days.map((it) => dayNumber(it.day)), ...values],
      canvas.current,
    );
    return () => plot.destroy();
  }, [width, isDark, today, measures, format, bars, days, span]);

  const shown = days.at(pointed ?? -1);
  return (
    <Paper p="xs" miw={0}>
      <Group justify="space-between">
        <Text fw={500}>{title}</Text>
        <Text c="dimmed" fz={12}>
          {shown && day(shown.day)}
        </Text>
      </Group>
      <div ref={ref} style={{ height: HEIGHT }}>
        <div ref={canvas} />
      </div>
      <Group gap="0 10px">
        {measures.map(({ label, color, of }) => {
          const value = shown ? of(shown) : null;
          return (
            <Text key={label} fz={12}>
              <span style={{ color }}>●</span> {label} {value !== null && format(value)}
            </Text>
          );
        })}
      </Group>
    </Paper>
  );
}
