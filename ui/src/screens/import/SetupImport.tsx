import { Alert, Button, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { act } from "@/backend/queries";
import type { SetupApplied } from "@/backend/types";
import { ActionDialog, DialogButton } from "@/shared/actions";
import { Problem } from "@/shared/feedback";
import { counted, fileName } from "@/shared/format";
import { Section } from "@/shared/layout";
import { LinkButton } from "@/shared/links";
import { HOME } from "@/shared/route";

export function SetupImport({ path }: { path: string }) {
  const [applied, setApplied] = useState<SetupApplied>();
  const apply = (retroactive: string | null) =>
    act("apply_setup", { path, retroactive }).then(setApplied);
  const attempt = useMutation({ mutationFn: () => apply(null) });
  if (applied) return <Applied name={fileName(path)} {...applied} />;

  const askForReason = (close: () => void) => (
    <ActionDialog
      title="Apply the setup as retroactive"
      confirm="Apply and draft corrections"
      reason="Reason"
      run={apply}
      close={close}
    >
      <Text>
        Issued invoices stay as they are. Each difference is drafted as a credit note or a
        follow-up, for you to issue.
      </Text>
    </ActionDialog>
  );
  const actions = (
    <>
      {attempt.error?.code === "retroactive_change" && (
        <DialogButton dialog={askForReason}>Apply as retroactive…</DialogButton>
      )}
      <Button variant="filled" loading={attempt.isPending} onClick={() => attempt.mutate()}>
        {attempt.isError ? "Try again" : "Apply the setup"}
      </Button>
    </>
  );
  return (
    <Section
      title={fileName(path)}
      hint="This setup adds and updates by id, all or nothing. If it would change an issued invoice, you are asked first."
      actions={actions}
    >
      <Problem failure={attempt.error} />
    </Section>
  );
}

function Applied({ name, changed, differences }: SetupApplied & { name: string }) {
  const actions = (
    <>
      <LinkButton to={{ screen: "import" }}>Import usage</LinkButton>
      <LinkButton to={HOME}>See the periods</LinkButton>
    </>
  );
  return (
    <Section title={name} actions={actions}>
      <Alert color="teal" title="The setup is applied">
        {changed === 0
          ? "The books already had all of it."
          : `${counted(changed, "entry was", "entries were")} added or updated.`}
        {differences.length > 0 &&
          ` ${counted(differences.length, "invoiced item needs", "invoiced items need")} a correction.`}
      </Alert>
    </Section>
  );
}
