import { Affix, Button, Group, Paper, Progress, Stack, Text } from "@mantine/core";
import type { Stage } from "@/backend/types";
import { useWork } from "@/backend/work";

const STAGES: Record<Stage, { label: string; cancellable: boolean }> = {
  reading: { label: "Reading", cancellable: true },
  matching: { label: "Looking for repeats", cancellable: false },
  sorting: { label: "Sorting usage", cancellable: false },
  pricing: { label: "Pricing", cancellable: true },
  issuing: { label: "Issuing", cancellable: true },
  exporting: { label: "Exporting", cancellable: false },
};

export function WorkBar() {
  const work = useWork();
  if (!work) return null;
  const { progress, cancel } = work;
  const stage = progress && STAGES[progress.stage];
  return (
    <Affix position={{ bottom: 20, left: "calc(50% - 180px)" }} zIndex={500}>
      <Paper className="work" role="status" shadow="md" p="sm" w={360}>
        <Group wrap="nowrap" mih={30}>
          <Stack gap={4} flex={1}>
            <Text fw={500}>{stage?.label ?? "Working"}…</Text>
            <Progress
              aria-label="Progress"
              size="sm"
              animated={!progress}
              value={progress ? (100 * progress.done) / Math.max(progress.total, 1) : 100}
            />
          </Stack>
          {stage?.cancellable && <Button onClick={cancel}>Cancel</Button>}
        </Group>
      </Paper>
    </Affix>
  );
}
