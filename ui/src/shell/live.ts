import { useEffect, useState } from "react";
import { act, catchUp } from "@/backend/queries";
import type { Name } from "@/backend/tauri";
import { useWork } from "@/backend/work";
import { complain } from "@/shared/feedback";

const POLL_MS = 1000;
/** While others feed the books, the window runs no more often than this. */
const RUN_PAUSE_MS = 60_000;
/** After these, the person waits to see what follows from them. */
const RUN_AT_ONCE: Name[] = ["import_events", "apply_setup", "finalize"];

export function useCatchingUp(): void {
  useEffect(() => {
    let isOpen = true;
    (async () => {
      while (isOpen) {
        // Books that cannot be read say so on the screen that asks them.
        await catchUp().catch(() => {});
        await new Promise((wake) => setTimeout(wake, POLL_MS));
      }
    })();
    return () => {
      isOpen = false;
    };
  }, []);
}

export function useAutoRun(needsRun: boolean): void {
  const working = useWork()?.name;
  const [notBefore, setNotBefore] = useState(0);

  useEffect(() => {
    if (working && RUN_AT_ONCE.includes(working)) setNotBefore(0);
  }, [working]);

  useEffect(() => {
    if (!needsRun || working) return;
    const timer = setTimeout(async () => {
      setNotBefore(Date.now() + RUN_PAUSE_MS);
      await act("run", { period: null }).catch(complain);
      // The pause counts from the run's end, unless an import has lifted it meanwhile.
      setNotBefore((time) => time && Date.now() + RUN_PAUSE_MS);
    }, notBefore - Date.now());
    return () => clearTimeout(timer);
  }, [needsRun, working, notBefore]);
}
