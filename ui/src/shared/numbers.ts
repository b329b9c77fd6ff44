import { figure } from "./format";

/** A decimal as the books take it, or why there is none. Nothing typed gives neither. */
export type Reading = { value?: string; problem?: string };

const EXAMPLE = figure("12345.6");
const [, GROUP = ",", MARK = "."] = EXAMPLE.match(/^12(.)345(.)6$/) ?? [];

/** Reads a positive number as the user's locale writes it. */
export function readNumber(typed: string, places = 12): Reading {
  const text = typed.trim();
  if (text === "") return {};
  // Many who write German work on an English system, so the locale does not settle this one.
  const [, before, after] = text.match(/^([1-9]\d{0,2})[.,](\d{3})$/) ?? [];
  if (before && after) {
    const small = `${before}${MARK}${after.endsWith("0") ? after.slice(0, 2) : `${after}0`}`;
    return { problem: `${text} can be read in two ways. Write ${before}${after} or ${small}.` };
  }
  const [grouped = "", fraction = "0", ...more] = text.split(MARK);
  const whole = grouped.replaceAll(GROUP, " ").replace(/\s/g, " ");
  const isWhole = /^(\d+|[1-9]\d{0,2}( \d{3})+)$/.test(whole);
  if (!isWhole || !/^\d+$/.test(fraction) || more.length > 0) {
    return { problem: `Write it like ${EXAMPLE}, without a sign or unit.` };
  }
  if (fraction.length > places) return { problem: `Give at most ${places} decimal places.` };
  const digits = whole.replaceAll(" ", "");
  return { value: text.includes(MARK) ? `${digits}.${fraction}` : digits };
}
