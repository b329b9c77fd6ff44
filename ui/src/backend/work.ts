import { useSyncExternalStore } from "react";
import { type Answer, type Args, call, type Name } from "./tauri";
import type { Progress } from "./types";

export type Work = { name: Name; progress?: Progress; cancel?: () => void };

const underWay = new Map<symbol, Work>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function announce() {
  for (const listener of listeners) listener();
}

/** Calls a command, and lists it as work under way until it is done. */
export async function watched<N extends Name>(name: N, args: Args<N>): Promise<Answer<N>> {
  const key = Symbol(name);
  underWay.set(key, { name });
  announce();
  try {
    return await call(name, args, (progress, cancel) => {
      // A last report can arrive after the answer.
      if (underWay.has(key)) underWay.set(key, { name, progress, cancel });
      announce();
    });
  } finally {
    underWay.delete(key);
    announce();
  }
}

/** The oldest work under way, which the rest waits for. */
export function useWork(): Work | undefined {
  return useSyncExternalStore(subscribe, () => underWay.values().next().value);
}
