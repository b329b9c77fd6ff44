import type { MantineColor } from "@mantine/core";
import type {
  AlertKind,
  AlertStatus,
  Cause,
  DocumentKind,
  DocumentView,
  PeriodState,
  PeriodSummary,
} from "@/backend/types";

/** A state, as a badge shows it. */
export type Tag = { label: string; color: MantineColor };

export const DOCUMENT_KINDS: Record<DocumentKind, { label: string; credits: boolean }> = {
  invoice: { label: "Invoice", credits: false },
  advance: { label: "Advance", credits: false },
  follow_up: { label: "Follow-up", credits: false },
  credit_note: { label: "Credit note", credits: true },
  cancellation: { label: "Cancellation", credits: true },
};

export const PERIOD_STATES: Record<PeriodState, Tag> = {
  running: { label: "Running", color: "gray" },
  open: { label: "Open", color: "indigo" },
  closed: { label: "Closed", color: "teal" },
  exported: { label: "Exported", color: "teal" },
};

export const isClosed = ({ state }: PeriodSummary) => state === "closed" || state === "exported";

export const ALERT_KINDS: Record<AlertKind, string> = {
  conflict: "Conflicting versions",
  twin_events: "Usage reported twice",
  overlap: "Charged by two agreements",
};

export const CAUSES: Record<Cause, string> = {
  retry: "A retry with a new id",
  identity: "Two sources or accounts",
  time_boundary: "A time boundary",
  contract_overlap: "Overlapping contracts",
  rule_overlap: "Overlapping rules",
  resubmission: "Sent a second time",
  producer_fault: "A faulty sender",
  other: "Something else",
};

export const ALERT_STATUSES: Record<AlertStatus, Tag> = {
  open: { label: "Open", color: "orange" },
  confirmed: { label: "Confirmed", color: "teal" },
  dismissed: { label: "Dismissed", color: "gray" },
  gone: { label: "Gone", color: "gray" },
};

export const kindName = (document: DocumentView) =>
  DOCUMENT_KINDS[document.kind].label.toLowerCase();

export function documentName(document: DocumentView): string {
  const { kind, number } = document;
  return number ? `${DOCUMENT_KINDS[kind].label} ${number}` : `Draft ${kindName(document)}`;
}

export function isDue({ issuable_at }: DocumentView): boolean {
  return issuable_at === null || new Date(issuable_at) <= new Date();
}

export function canBeIssued(document: DocumentView): boolean {
  return document.status === "draft" && document.holds.length === 0 && isDue(document);
}

export function documentState(document: DocumentView): Tag {
  if (document.cancelled_by) return { label: "Cancelled", color: "gray" };
  if (document.dispute) return { label: "Disputed", color: "red" };
  if (document.status === "issued") return { label: "Issued", color: "teal" };
  if (document.holds.length > 0) return { label: "Held", color: "orange" };
  return isDue(document)
    ? { label: "Ready", color: "indigo" }
    : { label: "Not yet due", color: "gray" };
}
