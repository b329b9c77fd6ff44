import { Anchor, Button, type ButtonProps } from "@mantine/core";
import type { ReactNode } from "react";
import { href, type Route } from "./route";

export function Link({ to, children }: { to: Route; children: ReactNode }) {
  return (
    <Anchor href={href(to)} inherit>
      {children}
    </Anchor>
  );
}

export function LinkButton({ to, ...props }: ButtonProps & { to: Route }) {
  return <Button component="a" href={href(to)} {...props} />;
}

export function DocumentLink({ number }: { number: string }) {
  return <Link to={{ screen: "document", id: number }}>{number}</Link>;
}

export function EventLink({ id }: { id: string }) {
  return <Link to={{ screen: "event", id }}>{id}</Link>;
}
