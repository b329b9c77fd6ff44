import { NativeSelect, SimpleGrid, Text } from "@mantine/core";
import type { Field, ReadOptions } from "@/backend/types";

export const FIELDS: Record<Field, { label: string; required?: true }> = {
  event_id: { label: "Event id" },
  account_id: { label: "Account", required: true },
  metric: { label: "Metric", required: true },
  quantity: { label: "Quantity" },
  occurred_at: { label: "Time of use", required: true },
  source: { label: "Source column" },
  sub_account: { label: "Sub-account" },
  tenant_id: { label: "Tenant" },
  corrects: { label: "Corrects" },
};

const UNDECIDED = "\n";

type Props = {
  fields: Field[];
  headers: string[];
  /** None while the fields are still to be decided. */
  columns?: ReadOptions["columns"];
  onChange: (changed: ReadOptions["columns"]) => void;
};

export function ColumnMapping({ fields, headers, columns, onChange }: Props) {
  const names = new Set([...headers, ...Object.values(columns ?? {})].filter(Boolean));
  return (
    <>
      <SimpleGrid cols={5} spacing="xs">
        {fields.map((field) => (
          <NativeSelect
            key={field}
            label={FIELDS[field].label}
            data={[
              ...(columns ? [] : [{ value: UNDECIDED, label: "Choose…", disabled: true }]),
              { value: "", label: "Not in this file", disabled: FIELDS[field].required },
              ...names,
            ]}
            value={columns ? (columns[field] ?? "") : UNDECIDED}
            onChange={(event) => onChange({ [field]: event.target.value })}
          />
        ))}
      </SimpleGrid>
      <Text c="dimmed">Your choice of columns is remembered for this source.</Text>
    </>
  );
}
