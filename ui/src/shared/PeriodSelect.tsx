import { NativeSelect } from "@mantine/core";
import type { Period } from "@/backend/types";
import { month } from "./format";
import { useOverview } from "./overview";

type Props = { value?: Period; orAll?: boolean; onChange: (period?: Period) => void };

export function PeriodSelect({ value = "", orAll, onChange }: Props) {
  const periods = useOverview().periods.map(({ period }) => ({
    value: period,
    label: month(period),
  }));
  return (
    <NativeSelect
      aria-label="Period"
      data={orAll ? [{ value: "", label: "All periods" }, ...periods] : periods}
      value={value}
      onChange={(event) => onChange(event.target.value || undefined)}
    />
  );
}
