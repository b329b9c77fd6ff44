import { Button, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { Check } from "@/backend/types";
import { Loaded } from "@/shared/feedback";
import { counted } from "@/shared/format";
import { Section } from "@/shared/layout";
import { Point } from "./Point";

export function Checks({ checks }: { checks: UseQueryResult<Check[]> }) {
  const again = (
    <Button loading={checks.isFetching} onClick={() => checks.refetch()}>
      Check again
    </Button>
  );
  return (
    <Section title="2. Check the books" actions={again}>
      <Loaded from={checks}>
        {(all) =>
          all.map(({ name, title, ok, findings, notes }) => (
            <Point key={name} ok={ok}>
              {title}
              {!ok && <Text c="red">{findings.join("\n")}</Text>}
              {notes.length > 0 && (
                <Text component="details" c="dimmed">
                  <summary>{counted(notes.length, "note")}</summary>
                  {notes.join("\n")}
                </Text>
              )}
            </Point>
          ))
        }
      </Loaded>
    </Section>
  );
}
