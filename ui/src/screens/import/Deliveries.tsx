import { Checkbox, Group, Modal, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { act, useAsk } from "@/backend/queries";
import { call } from "@/backend/tauri";
import type { Delivery } from "@/backend/types";
import { ActionDialog, DialogButton } from "@/shared/actions";
import { Loaded, tell } from "@/shared/feedback";
import { counted, figure } from "@/shared/format";
import { Section, Status } from "@/shared/layout";
import { Moment } from "@/shared/overview";
import { type Column, Table } from "@/shared/Table";
import { usePages } from "@/shared/usePages";
import { Rejections, SaveRejectedButton } from "./parts";

const QUIET = { variant: "subtle", size: "compact-xs", mr: -7 };

const COLUMNS: Column<Delivery>[] = [
  { title: "Name", cell: (it) => <span className="prose">{it.name}</span> },
  { title: "Received", kind: "tight", cell: (it) => <Moment at={it.received_at} /> },
  { title: "By", cell: (it) => it.actor },
  { title: "New", kind: "figure", cell: (it) => figure(it.accepted) },
  { title: "Repeats", kind: "figure", cell: (it) => figure(it.repeats) },
  { title: "Conflicts", kind: "figure", cell: (it) => figure(it.conflicts) },
  {
    title: "Rejected",
    kind: "figure",
    cell: (it) =>
      it.rejected > 0 ? (
        <DialogButton {...QUIET} dialog={(close) => <RejectedRows delivery={it} close={close} />}>
          {counted(it.rejected, "row")}
        </DialogButton>
      ) : (
        0
      ),
  },
  {
    title: "",
    kind: "figure",
    cell: (it) =>
      it.withdrawn === null ? (
        <DialogButton {...QUIET} dialog={(close) => <Withdraw delivery={it} close={close} />}>
          Withdraw…
        </DialogButton>
      ) : (
        <span title={it.withdrawn}>
          <Status label="Withdrawn" color="gray" />
        </span>
      ),
  },
];

export function Deliveries() {
  const [files_only, setFilesOnly] = useState(true);
  const deliveries = usePages(["deliveries", files_only], (page) =>
    call("deliveries", { ...page, files_only }),
  );
  const toggle = (
    <Checkbox
      label="Also requests to the server"
      checked={!files_only}
      onChange={(event) => setFilesOnly(!event.target.checked)}
    />
  );
  return (
    <Section title="Deliveries" actions={toggle}>
      <Loaded from={deliveries}>
        {(rows) =>
          rows.length > 0 ? (
            <Table columns={COLUMNS} rows={rows} />
          ) : (
            <Text c="dimmed">Each file that you import is kept, and listed here.</Text>
          )
        }
      </Loaded>
      {deliveries.more}
    </Section>
  );
}

type DialogProps = { delivery: Delivery; close: () => void };

function RejectedRows({ delivery, close }: DialogProps) {
  return (
    <Modal opened size={760} title={`Rejected rows of ${delivery.name}`} onClose={close}>
      <Stack gap="sm">
        <Loaded from={useAsk("rejections", { delivery: delivery.id, limit: 100 })}>
          {(rows) => <Rejections rows={rows} of={delivery.rejected} />}
        </Loaded>
        <Group justify="end">
          <SaveRejectedButton delivery={delivery.id} />
        </Group>
      </Stack>
    </Modal>
  );
}

function Withdraw({ delivery, close }: DialogProps) {
  async function withdraw(reason: string) {
    const { events, kept } = await act("withdraw", { delivery: delivery.id, reason });
    const also =
      kept > 0 ? ` Other deliveries brought ${figure(kept)} of them too, which count.` : "";
    tell(`Withdrew ${delivery.name}`, `${counted(events, "event")} stopped counting.${also}`);
  }
  return (
    <ActionDialog
      title={`Withdraw ${delivery.name}`}
      confirm="Withdraw"
      danger
      reason="Reason"
      run={withdraw}
      close={close}
    >
      <Text>
        Its events stay on file but stop counting, as do those of every other import of the same
        file. Invoices that are already issued get corrections, as drafts.
      </Text>
    </ActionDialog>
  );
}
