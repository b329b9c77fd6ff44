import { Code, Group, NumberInput, Switch, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { act, useAsk } from "@/backend/queries";
import { Problem } from "@/shared/feedback";
import { Section } from "@/shared/layout";
import { Tokens } from "./Tokens";

export function Server() {
  const address = useAsk("server_address", {}).data;
  const [port, setPort] = useLocalStorage<string | number>({ key: "port", defaultValue: 8787 });
  const switching = useMutation({
    mutationFn: (on: boolean) =>
      on ? act("start_server", { port: Number(port) }) : act("stop_server", {}),
  });
  const controls = (
    <Group gap="xs">
      <Text component="label" htmlFor="port" c="dimmed">
        Port
      </Text>
      <NumberInput
        id="port"
        size="xs"
        w={70}
        min={0}
        max={65_535}
        allowDecimal={false}
        hideControls
        disabled={Boolean(address)}
        value={port}
        onChange={setPort}
      />
      <Switch
        ml="xs"
        label="Take usage over HTTP"
        checked={Boolean(address)}
        disabled={switching.isPending || port === ""}
        onChange={(event) => switching.mutate(event.target.checked)}
      />
    </Group>
  );
  const state = address ? (
    <>
      On, while this window is open. Programs on this computer send to{" "}
      <Code>{address}/v1/events</Code>
    </>
  ) : (
    "Off. Switch it on, and programs on this computer can send usage with a token."
  );
  return (
    <Section title="Server" hint={state} actions={controls}>
      <Problem failure={switching.error} />
      <Tokens />
    </Section>
  );
}
