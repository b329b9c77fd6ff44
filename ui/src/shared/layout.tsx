import { ActionIcon, Badge, Box, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { Tag } from "./labels";

type Heading = { title: string; hint?: ReactNode; actions?: ReactNode; children?: ReactNode };

export function Page(props: Heading & { tag?: Tag; back?: boolean }) {
  return (
    <Stack px={28} py={20} gap="lg" maw={1400} mx="auto">
      <Group justify="space-between" align="start" wrap="nowrap">
        <Box miw={0}>
          <Group gap="xs" mih={30}>
            {props.back && (
              <ActionIcon variant="subtle" color="gray" aria-label="Back" onClick={goBack}>
                <ArrowLeft size={16} />
              </ActionIcon>
            )}
            <Title className="prose">{props.title}</Title>
            {props.tag && <Status {...props.tag} />}
          </Group>
          {props.hint && <Text c="dimmed">{props.hint}</Text>}
        </Box>
        <Group gap="xs" wrap="nowrap" flex="none">
          {props.actions}
        </Group>
      </Group>
      {props.children}
    </Stack>
  );
}

const goBack = () => history.back();

export function Section({ title, hint, actions, children }: Heading) {
  return (
    <Stack component="section" aria-label={title} gap={8}>
      <Group justify="space-between" wrap="nowrap">
        <Box miw={0}>
          <Title order={2}>{title}</Title>
          {hint && <Text c="dimmed">{hint}</Text>}
        </Box>
        <Group gap="xs" wrap="nowrap" flex="none">
          {actions}
        </Group>
      </Group>
      {children}
    </Stack>
  );
}

export function Empty({ title, hint, actions }: Heading) {
  return (
    <Paper p="xl" bg="var(--surface)">
      <Stack align="center" gap={6} ta="center">
        <Title order={2}>{title}</Title>
        <Text c="dimmed" maw={480}>
          {hint}
        </Text>
        {actions && (
          <Group gap="xs" mt="xs">
            {actions}
          </Group>
        )}
      </Stack>
    </Paper>
  );
}

export function Status({ label, color }: Tag) {
  return (
    <Badge color={color} miw="max-content">
      {label}
    </Badge>
  );
}

/** Values under their names, in a row. Those without a value are left out. */
export function Facts({ of, large }: { of: Record<string, ReactNode>; large?: boolean }) {
  const facts = Object.entries(of).filter(([, value]) => value !== null && value !== undefined);
  return (
    <Paper px="md" py="sm">
      <Group component="dl" m={0} align="start" grow={large} gap="12px 36px">
        {facts.map(([name, value]) => (
          <div key={name}>
            <Text component="dt" c="dimmed" fz={12}>
              {name}
            </Text>
            <Text
              component="dd"
              className="prose"
              size={large ? "xl" : "md"}
              fw={large ? 600 : 400}
            >
              {value}
            </Text>
          </div>
        ))}
      </Group>
    </Paper>
  );
}
