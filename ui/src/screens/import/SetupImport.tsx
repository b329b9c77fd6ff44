import { Alert, Text } from "@mantine/core";
import { useState } from "react";
import { act, useAsk } from "@/backend/queries";
import type { Difference, SetupApplied } from "@/backend/types";
import { ActionButton, ActionDialog, DialogButton } from "@/shared/actions";
import { Loaded, Warning } from "@/shared/feedback";
import { counted, fileName, money, month } from "@/shared/format";
import { Section } from "@/shared/layout";
import { LinkButton } from "@/shared/links";
import { HOME } from "@/shared/route";
import { type Column, LongTable } from "@/shared/Table";

const DIFFERENCES: Column<Difference>[] = [
  { title: "Customer", cell: (it) => it.customer_name },
  { title: "Period", width: 150, cell: (it) => month(it.period) },
  { title: "Item", cell: (it) => it.name },
  { title: "Owed so far", kind: "figure", width: 130, cell: (it) => money(it.before, it.currency) },
  {
    title: "Would be owed",
    kind: "figure",
    width: 130,
    cell: (it) => money(it.after, it.currency),
  },
];

export function SetupImport({ path }: { path: string }) {
  const [applied, setApplied] = useState<SetupApplied>();
  if (applied) return <Applied name={fileName(path)} {...applied} />;
  return <Proposed path={path} onApplied={setApplied} />;
}

function Proposed({ path, onApplied }: { path: string; onApplied: (it: SetupApplied) => void }) {
  const preview = useAsk("preview_setup", { path });
  const apply = (retroactive: string | null) =>
    act("apply_setup", { path, retroactive }).then(onApplied);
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
      <ActionButton run={() => preview.refetch()}>Read it again</ActionButton>
      {preview.isSuccess && preview.data.differences.length > 0 ? (
        <DialogButton variant="filled" dialog={askForReason}>
          Apply as retroactive…
        </DialogButton>
      ) : (
        <ActionButton variant="filled" disabled={!preview.isSuccess} run={() => apply(null)}>
          Apply the setup
        </ActionButton>
      )}
    </>
  );
  return (
    <Section
      title={fileName(path)}
      hint="A setup adds and updates by id, all or nothing. Nothing is applied yet."
      actions={actions}
    >
      <Loaded from={preview}>
        {({ changed, differences }) => (
          <>
            <Text>{counted(changed, "entry", "entries")} would be added or updated.</Text>
            {differences.length > 0 && (
              <>
                <Warning title="This changes what is owed for months that are already invoiced">
                  For a new price from a later day, add a plan and a contract version instead. Apply
                  it as retroactive only if these invoices were wrong. Amounts are net.
                </Warning>
                <LongTable columns={DIFFERENCES} rows={differences} maxHeight="50vh" />
              </>
            )}
          </>
        )}
      </Loaded>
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
