import { Alert, Center, Loader } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Failure } from "@/backend/types";

export function Problem({ failure }: { failure: Failure | null | undefined }) {
  if (!failure) return null;
  return (
    <Alert color={failure.code === "cancelled" ? "gray" : "red"} icon={<CircleAlert size={16} />}>
      <div className="prose">{failure.message}</div>
    </Alert>
  );
}

export function Warning({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <Alert color="orange" title={title} icon={<CircleAlert size={16} />}>
      {children}
    </Alert>
  );
}

type LoadedProps<T> = {
  from: { data: T | undefined; error: Failure | null };
  children: (data: T) => ReactNode;
};

/** Shows an answer once it is there, or why there is none. */
export function Loaded<T>({ from, children }: LoadedProps<T>) {
  if (!from.error && from.data !== undefined) return children(from.data);
  return (
    <Center p="xl">
      {from.error ? <Problem failure={from.error} /> : <Loader size="sm" className="work" />}
    </Center>
  );
}

export function tell(title: string, detail = ""): void {
  notifications.show({ title, message: <span className="prose">{detail}</span>, color: "teal" });
}

export function complain({ code, message }: Failure): void {
  const look = code === "cancelled" ? { color: "gray" } : { color: "red", autoClose: false };
  notifications.show({ message: <span className="prose">{message}</span>, ...look });
}
