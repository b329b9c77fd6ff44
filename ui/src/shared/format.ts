import type { Currency, Money, Period } from "@/backend/types";

const GERMAN = navigator.language.startsWith("de");
const LOCALE = GERMAN ? navigator.language : "en-GB";
const DAY: Intl.DateTimeFormatOptions = { dateStyle: "medium" };

/** Intl reads a decimal string exactly, where a number would round it. */
const exact = (decimal: string | number) => decimal as Intl.StringNumericLiteral;

const figures = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 20 });
const days = new Intl.DateTimeFormat(LOCALE, { ...DAY, timeZone: "UTC" });
const months = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });

/** A price may have more `places` than an amount. */
export function money(amount: Money, currency: Currency, places = 2): string {
  return new Intl.NumberFormat(LOCALE, {
    style: "currency",
    currency,
    maximumFractionDigits: places,
  }).format(exact(amount));
}

/** For the ledger and for totals over many documents. */
export const euros = (amount: Money) => money(amount, "EUR");

export const isZero = (amount: Money) => !/[1-9]/.test(amount);
export const isNegative = (amount: Money) => amount.startsWith("-");
export const unsigned = (amount: Money): Money => amount.replace("-", "");

export const figure = (value: string | number) => figures.format(exact(value));
export const percent = (value: string | number) => `${figure(value)}\u00a0%`;

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

export const day = (iso: string) => days.format(new Date(iso));
export const dayRange = (first: string, last: string) =>
  days.formatRange(new Date(first), new Date(last));
export const month = (period: Period) => months.format(new Date(period));
export const shortDay = (date: Date) =>
  date.toLocaleDateString(LOCALE, { day: "numeric", month: "short", timeZone: "UTC" });

export function moment(instant: string, timeZone: string): string {
  return new Date(instant).toLocaleString(LOCALE, { ...DAY, timeStyle: "medium", timeZone });
}

export function duration(seconds: number): string {
  const steps = [
    [86_400, "d"],
    [3600, "h"],
    [60, "min"],
  ] as const;
  const [size, unit] = steps.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${figure((seconds / size).toFixed(1))} ${unit}`;
}

export const fileName = (path: string) => path.split(/[/\\]/).at(-1) ?? path;

/** A day as `readDay` takes it back. */
export const typedDay = (iso: string) => (GERMAN ? iso.split("-").reverse().join(".") : iso);

/** Takes 2026-09-03 and 3.9.2026. With slashes, day and month could be either way round. */
export function readDay(typed: string): string | undefined {
  const dotted = typed.trim().match(/^(\d\d?)\.(\d\d?)\.(\d{4})$/);
  const parts = dotted?.slice(1).reverse() ?? typed.trim().split("-");
  const iso = parts.map((part) => part.padStart(2, "0")).join("-");
  return new Date(iso).toJSON()?.slice(0, 10) === iso ? iso : undefined;
}
