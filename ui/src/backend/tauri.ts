import { Channel, invoke } from "@tauri-apps/api/core";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import type { Commands, Failure, Pick, Progress } from "./types";

export type Name = keyof Commands;
export type Args<N extends Name> = Commands[N]["args"];
export type Answer<N extends Name> = Commands[N]["answer"];

/** Rejects with a `Failure`. Long work tells `watch` how far it is, and how to cancel it. */
export async function call<N extends Name>(
  name: N,
  args: Args<N>,
  watch?: (progress: Progress, cancel: () => void) => void,
): Promise<Answer<N>> {
  const progress: Channel<Progress> | undefined =
    watch &&
    new Channel((now) => watch(now, () => call("cancel_work", { work: progress?.id ?? 0 })));
  try {
    return await invoke("call", { name, args, progress });
  } catch (thrown) {
    const isFailure = typeof thrown === "object" && thrown !== null && "code" in thrown;
    throw isFailure
      ? thrown
      : ({ code: "invalid_request", message: `${thrown}` } satisfies Failure);
  }
}

/** Shows the system's dialog. `then` is not called if the person cancels. */
export async function choose(
  title: string,
  pick: Pick,
  then: (first: string, all: string[]) => unknown,
): Promise<void> {
  const paths = await call("choose", { title, pick });
  if (paths[0] !== undefined) await then(paths[0], paths);
}

/** Gives the function that stops listening. */
export function onFileDrop(hover: (over: boolean) => void, drop: (paths: string[]) => void) {
  const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
    hover(payload.type === "enter" || payload.type === "over");
    if (payload.type === "drop" && payload.paths.length > 0) drop(payload.paths);
  });
  return () => void listening.then((stop) => stop());
}
