import { createContext, use } from "react";
import type { Overview } from "@/backend/types";
import { moment } from "./format";

export const OverviewContext = createContext<Overview | null>(null);

export function useOverview(): Overview {
  const overview = use(OverviewContext);
  if (!overview) throw new Error("Screens belong inside the shell.");
  return overview;
}

/** In the books' time zone, which decides the period. */
export function Moment({ at }: { at: string }) {
  return <time dateTime={at}>{moment(at, useOverview().time_zone)}</time>;
}
