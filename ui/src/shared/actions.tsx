import { Button, type ButtonProps, Group, Modal, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { complain, Problem } from "./feedback";

/** Does its work at once. */
export function ActionButton({ run, ...props }: ButtonProps & { run: () => Promise<unknown> }) {
  const action = useMutation({ mutationFn: run, onError: complain });
  return <Button loading={action.isPending} onClick={() => action.mutate()} {...props} />;
}

type DialogButtonProps = ButtonProps & { dialog: (close: () => void) => ReactNode };

/** Opens a dialog, which starts afresh each time. */
export function DialogButton({ dialog, ...props }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)} {...props} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}

/** The same for as long as a dialog is open, so that the books know a retry from a new request. */
export function useRequestKey(): string {
  return useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"))[0];
}

type DialogProps = {
  title: string;
  /** Names the outcome. */
  confirm: string;
  danger?: boolean;
  /** `run` shows the next step, so the dialog is not closed. */
  leadsOn?: boolean;
  disabled?: boolean;
  /** Asks for a reason under this label, and hands it to `run`. */
  reason?: string;
  run: (reason: string) => Promise<unknown>;
  close: () => void;
  children: ReactNode;
};

/** Says what a step will do, and does it. It stays open to show a refusal. */
export function ActionDialog({ title, confirm, run, close, children, ...props }: DialogProps) {
  const [reason, setReason] = useState("");
  const action = useMutation({ mutationFn: run, onSuccess: props.leadsOn ? undefined : close });
  return (
    <Modal opened title={title} onClose={close} withCloseButton={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.mutate(reason);
        }}
      >
        <Stack gap="sm">
          {children}
          {props.reason && (
            <TextInput
              label={props.reason}
              value={reason}
              onChange={(event) => setReason(event.target.value)}
            />
          )}
          <Problem failure={action.error} />
          <Group justify="end" gap="xs" mt="xs">
            <Button onClick={close} disabled={action.isPending}>
              Not now
            </Button>
            <Button
              type="submit"
              variant="filled"
              color={props.danger ? "red" : undefined}
              loading={action.isPending}
              disabled={props.disabled || (props.reason !== undefined && reason.trim() === "")}
            >
              {confirm}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
