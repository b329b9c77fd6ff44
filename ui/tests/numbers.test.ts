import { expect, test, vi } from "vitest";

async function readerIn(language: string) {
  vi.resetModules();
  vi.stubGlobal("navigator", { language });
  return (await import("../src/shared/numbers")).readNumber;
}

test.each([
  ["en-US", "1,234.5", "1234.5"],
  ["en-US", " 0.125 ", "0.125"],
  ["en-US", "1,234,567", "1234567"],
  ["de-DE", "1.234,50", "1234.50"],
  ["de-DE", "12,5", "12.5"],
  ["de-DE", "1 234", "1234"],
  ["de-CH", "12.5", "12.5"],
])("in %s, %s is %s", async (language, typed, value) => {
  expect((await readerIn(language))(typed)).toEqual({ value });
});

test.each([
  ["en-US", "1.250", "Write 1250 or 1.25."],
  ["de-DE", "1.234", "Write 1234 or 1,2340."],
  ["en-US", "12,5", "like 12,345.6"],
  ["de-DE", "12.5", "like 12.345,6"],
  ["de-DE", "1,234.50", "like 12.345,6"],
  ["de-DE", "-5", "without a sign"],
  ["en-US", "1e3", "like 12,345.6"],
])("in %s, %s is refused", async (language, typed, problem) => {
  expect((await readerIn(language))(typed)).toEqual({ problem: expect.stringContaining(problem) });
});
