import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { App, eventually } from "../support/app";

const CSV = `event_id;Empfänger;metric;quantity;occurred_at
007;acc_4821;api_requests;1.234;24.08.2026 10:00
7;acc_4821;api_requests;2.000;25.08.2026 23:30
8;acc_4821;api_requests;zwölf;26.08.2026 09:00
`;

test("an ambiguous German table is asked about, imported and withdrawn", async () => {
  const app = await App.start();
  await app.createBooks();
  await app.chooseUsage(app.file("nutzung.csv", Buffer.from(CSV, "latin1")));

  await app.sees("Which column is which?");
  await app.select("Account", "Empfänger");
  await app.sees("How are numbers written in this file?");
  expect(await app.browser.$("button=Import 1 file").isEnabled()).toBe(false);
  await app.click("Decimal comma");
  await app.type("Source", "excel");
  await eventually(() => app.rows("As it is read")).toEqual([
    "2 | 007 | acc_4821 | api_requests | 1,234 | 24 Aug 2026, 10:00:00 | excel | New",
    "3 | 7 | acc_4821 | api_requests | 2,000 | 25 Aug 2026, 23:30:00 | excel | New",
  ]);

  await app.click("Import 1 file");
  await app.sees("Imported 1 file", "New 2 Of these, late 0 Repeats 0 Conflicts 0 Rejected 1");
  const folder = app.folder("rejected");
  await app.click("Save rejected rows");
  await app.choose("Folder for the rejected rows", folder);
  await app.sees("Saved the rejected rows");
  const saved = readFileSync(join(folder, readdirSync(folder).join()), "utf8");
  expect(saved).toContain("8;acc_4821;api_requests;zwölf;");
  expect(saved).not.toContain("007");

  // The fee of 99.00, and 0.02 for each of the 2,234 calls above the free thousand.
  await app.openPeriod("August 2026");
  await app.sees("Invoice Ready €143.68");

  await app.go("Import");
  await app.clickInRow("nutzung.csv", "Withdraw");
  await app.type("Reason", "A test file");
  await app.confirm("Withdraw");
  await app.sees("2 events stopped counting", "Withdrawn");
  await app.openPeriod("August 2026");
  await app.sees("Invoice Ready €99.00");
});
