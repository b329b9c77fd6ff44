import { Alert, Button, Code, CopyButton, Group, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { act, useAsk } from "@/backend/queries";
import type { NewToken, Token } from "@/backend/types";
import { ActionDialog, DialogButton } from "@/shared/actions";
import { Loaded } from "@/shared/feedback";
import { Status } from "@/shared/layout";
import { Moment } from "@/shared/overview";
import { type Column, Table } from "@/shared/Table";

const COLUMNS: Column<Token>[] = [
  { title: "Token", cell: (it) => it.name },
  { title: "May send for", cell: (it) => it.source ?? "Any source" },
  { title: "Created", cell: (it) => <Moment at={it.created_at} /> },
  {
    title: "",
    kind: "figure",
    cell: (it) => (it.revoked_at ? <Status label="Revoked" color="gray" /> : <Revoke {...it} />),
  },
];

export function Tokens() {
  const [fresh, setFresh] = useState<NewToken>();
  return (
    <>
      {fresh && (
        <Alert
          title={`Copy the token for ${fresh.name} now. It is shown only this once.`}
          withCloseButton
          closeButtonLabel="Hide the token"
          onClose={() => setFresh(undefined)}
        >
          <Group gap="xs">
            <Code>{fresh.token}</Code>
            <CopyButton value={fresh.token}>
              {({ copied, copy }) => <Button onClick={copy}>{copied ? "Copied" : "Copy"}</Button>}
            </CopyButton>
          </Group>
        </Alert>
      )}
      <Loaded from={useAsk("tokens", {})}>
        {(tokens) => tokens.length > 0 && <Table columns={COLUMNS} rows={tokens} />}
      </Loaded>
      <Group>
        <DialogButton dialog={(close) => <Create close={close} onCreated={setFresh} />}>
          New token…
        </DialogButton>
      </Group>
    </>
  );
}

function Create({ close, onCreated }: { close: () => void; onCreated: (it: NewToken) => void }) {
  const [name, setName] = useState("");
  const [source, setSource] = useState("");
  return (
    <ActionDialog
      title="New token"
      confirm="Create the token"
      disabled={name.trim() === ""}
      run={() => act("create_token", { name, source: source.trim() || null }).then(onCreated)}
      close={close}
    >
      <Text>A program that has it can send usage to these books, and do nothing else.</Text>
      <TextInput label="Name" value={name} onChange={(event) => setName(event.target.value)} />
      <TextInput
        label="Only for this source"
        placeholder="Any source"
        value={source}
        onChange={(event) => setSource(event.target.value)}
      />
    </ActionDialog>
  );
}

function Revoke({ name }: Token) {
  const dialog = (close: () => void) => (
    <ActionDialog
      title={`Revoke ${name}`}
      confirm="Revoke"
      danger
      run={() => act("revoke_token", { name })}
      close={close}
    >
      <Text>
        Programs that use this token are refused from now on. What they sent still counts.
      </Text>
    </ActionDialog>
  );
  return (
    <DialogButton variant="subtle" size="compact-xs" dialog={dialog}>
      Revoke…
    </DialogButton>
  );
}
