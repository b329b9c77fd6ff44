import { NativeSelect } from "@mantine/core";

type Props<Key> = {
  label: string;
  /** Each key with what the person reads. */
  of: [Key, string][];
  value: Key;
  onChange: (value: Key) => void;
};

export function Choice<Key extends string>({ label, of, value, onChange }: Props<Key>) {
  return (
    <NativeSelect
      label={label}
      data={of.map(([value, label]) => ({ value, label }))}
      value={value}
      onChange={(event) => onChange(event.target.value as Key)}
    />
  );
}
