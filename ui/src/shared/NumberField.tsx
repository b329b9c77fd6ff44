import { TextInput } from "@mantine/core";
import type { Reading } from "./numbers";

type Props = { label: string; typed: string; reading: Reading; onChange: (typed: string) => void };

export function NumberField({ label, typed, reading, onChange }: Props) {
  return (
    <TextInput
      label={label}
      inputMode="decimal"
      value={typed}
      error={reading.problem}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
