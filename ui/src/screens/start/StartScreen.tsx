import { Center, Group, Loader, Paper, Stack, Text, Title, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { BookOpen, FilePlus, FolderOpen, type LucideIcon, Play } from "lucide-react";
import { enter } from "@/backend/queries";
import { call, choose } from "@/backend/tauri";
import type { SessionView } from "@/backend/types";
import { Problem } from "@/shared/feedback";
import { fileName } from "@/shared/format";
import { Section } from "@/shared/layout";
import { HOME, redirect } from "@/shared/route";

type Way = { icon: LucideIcon; title: string; hint: string; run: () => Promise<void> };

function show(session: SessionView) {
  redirect(HOME);
  enter(session);
}

const open = (path: string) => call("open_books", { path }).then(show);

const WAYS: Way[] = [
  {
    icon: Play,
    title: "Try the demo",
    hint: "A made-up company, with a duplicate that was already invoiced.",
    run: () => call("open_demo", {}).then(show),
  },
  {
    icon: FilePlus,
    title: "Create new books",
    hint: "One file on this computer holds all of one company.",
    run: () =>
      choose("Create new books", { pick: "new_file", name: "books.einmal" }, (path) =>
        call("create_books", { path }).then(show),
      ),
  },
  {
    icon: FolderOpen,
    title: "Open existing books",
    hint: "Made in this window or on the command line.",
    run: () => choose("Open existing books", { pick: "file" }, open),
  },
];

export function StartScreen({ session }: { session: SessionView }) {
  const opening = useMutation({ mutationFn: (way: Way) => way.run() });
  const recent = session.recent.map((path) => ({
    icon: BookOpen,
    title: fileName(path),
    hint: path,
    run: () => open(path),
  }));
  const list = (ways: Way[]) => (
    <Paper p={6}>
      {ways.map((way) => (
        <UnstyledButton
          key={way.hint}
          className="item"
          py={10}
          disabled={opening.isPending}
          onClick={() => opening.mutate(way)}
        >
          <Group wrap="nowrap">
            <way.icon size={18} color="var(--mantine-color-anchor)" />
            <Stack gap={0} flex={1} miw={0}>
              <Text fw={600}>{way.title}</Text>
              <Text c="dimmed" truncate>
                {way.hint}
              </Text>
            </Stack>
            {opening.isPending && opening.variables.hint === way.hint && <Loader size="xs" />}
          </Group>
        </UnstyledButton>
      ))}
    </Paper>
  );
  return (
    <Center component="main" mih="100vh" p="xl" bg="var(--surface)">
      <Stack w={500} gap="lg">
        <div>
          <Title fz={28}>Einmal</Title>
          <Text c="dimmed" size="lg">
            Bills each unit of usage exactly once, and shows the proof.
          </Text>
        </div>
        <Problem failure={opening.isIdle ? session.failure : opening.error} />
        {list(WAYS)}
        {recent.length > 0 && <Section title="Recent books">{list(recent)}</Section>}
      </Stack>
    </Center>
  );
}
