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

test("a folder is imported whole, and a cancelled import leaves nothing", async () => {
  const app = await App.start();
  await app.createBooks();
  const table = (account: string, rows: number) => {
    const row = (at: number) => `${account}-${at},${account},api_requests,5,2026-08-20T10:00:00Z\n`;
    const body = Array.from({ length: rows }, (_, at) => row(at)).join("");
    return `event_id,account_id,metric,quantity,occurred_at\n${body}`;
  };

  await app.drop(app.file("large.csv", table("acc_4821", 1_500_000)));
  await app.click("Import 1 file");
  await app.click("Cancel", '//*[@role="status"]');
  await eventually(() => app.text("main [role=alert]")).toMatch(/cancelled/i);

  const folder = app.folder("august");
  app.file("august/known.csv", table("acc_4821", 1));
  app.file("august/stranger.csv", table("acc_9", 2));
  app.file("august/notes.pdf", "");
  await app.go("Import");
  await app.click("Choose a folder");
  await app.choose("Choose a folder of usage", folder);
  await app.sees("1 file of another kind will be left out");
  await app.click("Import 2 files");
  // The first row of the cancelled file is among these, and is still new.
  await app.sees("Imported 2 files", "New 3 Of these, late 0 Repeats 0");
  await app.openPeriod("August 2026");
  await eventually(() => app.rows("Unassigned usage")).toEqual([
    expect.stringMatching(/^acc_9 \| api_requests \| .* \| 2$/),
  ]);
});
