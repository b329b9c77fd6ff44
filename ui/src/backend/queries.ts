import { type Query, QueryClient, queryOptions, useQuery } from "@tanstack/react-query";
import { type Answer, type Args, call, type Name } from "./tauri";
import type { Failure, SessionView } from "./types";
import { watched } from "./work";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Failure;
  }
}

/** Answers hold until the books change. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Too much work to repeat each time that a server takes an event. */
const COSTLY: unknown[] = [
  "check",
  "preview",
  "preview_setup",
  "usage_in",
  "raw_payload",
] satisfies Name[];

let seenVersion: number | undefined;

export function question<N extends Name>(name: N, args: Args<N>) {
  return queryOptions<Answer<N>>({ queryKey: [name, args], queryFn: () => call(name, args) });
}

export function useAsk<N extends Name>(name: N, args: Args<N>) {
  return useQuery(question(name, args));
}

/** Changes the books, with progress, and then shows them afresh. */
export async function act<N extends Name>(name: N, args: Args<N>): Promise<Answer<N>> {
  try {
    return await watched(name, args);
  } finally {
    seenVersion = await call("version", {}).catch(() => undefined);
    void askAgain(() => true);
  }
}

/** Shows what the server or the command line changed. */
export async function catchUp(): Promise<void> {
  const version = await call("version", {});
  if (version !== seenVersion) {
    seenVersion = version;
    await askAgain((query) => !COSTLY.includes(query.queryKey[0]));
  }
}

/** Forgets all about the books that were open. */
export function enter(session: SessionView): void {
  seenVersion = undefined;
  queryClient.removeQueries({ predicate: (query) => query.queryKey[0] !== "session" });
  queryClient.setQueryData(question("session", {}).queryKey, session);
}

function askAgain(predicate: (query: Query) => boolean): Promise<void> {
  queryClient.removeQueries({ type: "inactive" });
  return queryClient.invalidateQueries({ predicate });
}
