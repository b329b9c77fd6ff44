import { useMemo, useSyncExternalStore } from "react";
import type { Period } from "@/backend/types";

export type Route =
  | { screen: "periods" }
  | { screen: "period"; period: Period }
  | { screen: "alerts"; period?: Period; id?: string }
  | { screen: "document"; id: string }
  | { screen: "lineage"; id?: string }
  | { screen: "event"; id: string }
  | { screen: "import"; paths?: string[] }
  | { screen: "sources" }
  | { screen: "monthEnd"; period?: Period }
  | { screen: "audit" };

export const HOME: Route = { screen: "periods" };

/** As JSON, since ids and paths may hold any character. */
export function href(route: Route): string {
  return `#${encodeURIComponent(JSON.stringify(route))}`;
}

export function go(route: Route): void {
  location.assign(href(route));
}

/** Leaves no step in the history. */
export function redirect(route: Route): void {
  location.replace(href(route));
}

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash.slice(1));
  return useMemo(() => (hash ? JSON.parse(decodeURIComponent(hash)) : HOME), [hash]);
}
