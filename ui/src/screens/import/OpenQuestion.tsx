import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import type { Field, Question, ReadOptions } from "@/backend/types";
import { ColumnMapping, FIELDS } from "./ColumnMapping";

type Props = { question: Question; answer: (given: Partial<ReadOptions>) => void };

const TITLES: Record<Question["about"], string> = {
  numbers: "How are numbers written in this file?",
  dates: "How are dates written in this file?",
  columns: "Which column is which?",
  sheet: "Which sheet holds the usage?",
};

export function OpenQuestion({ message, ...props }: Props & { message: string }) {
  return (
    <Paper p="md" bg="var(--surface)">
      <Stack gap="xs">
        <Text fw={600}>{TITLES[props.question.about]}</Text>
        <Text className="prose">{message}</Text>
        <Answers {...props} />
      </Stack>
    </Paper>
  );
}

function Answers({ question, answer }: Props): ReactElement {
  const buttons = (choices: [string, Partial<ReadOptions>][]) => (
    <Group gap="xs">
      {choices.map(([label, given]) => (
        <Button key={label} onClick={() => answer(given)}>
          {label}
        </Button>
      ))}
    </Group>
  );
  switch (question.about) {
    case "numbers":
      return buttons([
        ["Decimal comma: 1.234,5", { numbers: "comma" }],
        ["Decimal point: 1,234.5", { numbers: "point" }],
      ]);
    case "dates":
      return buttons([
        ["Day first: 03/04 is 3 April", { dates: "day_first" }],
        ["Month first: 03/04 is 4 March", { dates: "month_first" }],
      ]);
    case "sheet":
      return buttons(question.sheets.map((sheet) => [sheet, { sheet }]));
    case "columns":
      return (
        <ColumnMapping
          fields={question.missing.filter((name): name is Field => name in FIELDS)}
          headers={[...question.candidates, ...question.headers]}
          onChange={(columns) => answer({ columns })}
        />
      );
  }
}
