import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { App, eventually, example } from "../support/app";

const MUELLER = "Müller & Söhne Logistik GmbH";
const ALPEN = "Alpen Daten GmbH";

test("the worked month, from empty books to the exports", async () => {
  const app = await App.start();
  const documentsAre = (rows: string[]) => eventually(() => app.rows("Documents")).toEqual(rows);
  async function issue(drafts: string, date: string) {
    await app.click(`Issue ${drafts}`);
    await app.type("Issue date", date);
    await app.confirm("Issue");
  }

  await app.createBooks();

  await app.chooseUsage(example("events.jsonl"));
  await app.click("Import 1 file");
  await app.sees("Imported 1 file", "New 7 Of these, late 0 Repeats 1 Conflicts 1 Rejected 1");

  // The window has run by itself. evt_7 is September in Berlin, so Alpen owes nothing for it.
  await app.openPeriod("August 2026");
  await documentsAre([
    `Draft | ${MUELLER} | Invoice | Held | €401.30 | €76.25 | €477.55`,
    `Draft | ${ALPEN} | Invoice | Ready | €91.10 | €0.00 | €91.10`,
  ]);

  await issue("1 draft", "2026-09-03");
  await app.sees("Issued RE-2026-00001", "1 draft is held.");
  await app.click("RE-2026-00001");
  await app.sees("16 days", "€51.10", "€40.00", "VAT, reverse charge €0.00 Gross €91.10");

  await app.go("Alerts");
  await app.sees(`${MUELLER} €50.00 Usage reported twice`, `${MUELLER} €5.00 Conflicting versions`);
  await app.click("Count it once");
  await app.click("Next alert");
  await app.sees("“Bill 11,500” takes €5.00 net off the bill", "Quantity 12,000 11,500");
  await app.click("Keep 12,000");
  await app.type("Reason", "The first reading is right");
  await app.confirm("Keep 12,000");
  await app.sees("Dismissed by");
  await app.openPeriod("August 2026");
  await issue("1 draft", "3.9.2026");
  await app.click("RE-2026-00002");
  await app.sees("Net €351.30 VAT 19 % €66.75 Gross €418.05");
  const lines = (await app.rows("Lines")).map((row) => row.split(" | ").slice(3).join(" | "));
  expect(lines).toEqual([
    "1 month | €99.00 | €99.00",
    "1,000 | €0.00 | €0.00",
    "9,000 | €0.02 | €180.00",
    "2,230 | €0.01 | €22.30",
    "400 | €0.125 | €50.00",
  ]);

  await app.chooseUsage(example("events-later.jsonl"));
  await app.click("Import 1 file");
  await app.sees("Imported 1 file", "New 2 Of these, late 2 Repeats 0 Conflicts 0 Rejected 0");
  await app.openPeriod("August 2026");
  await documentsAre([
    `Draft | ${MUELLER} | Credit note | Ready | €37.70 | €7.16 | €44.86`,
    `Draft | ${ALPEN} | Follow-up | Ready | €10.00 | €0.00 | €10.00`,
    `RE-2026-00001 | ${ALPEN} | Invoice | Issued | €91.10 | €0.00 | €91.10`,
    `RE-2026-00002 | ${MUELLER} | Invoice | Issued | €351.30 | €66.75 | €418.05`,
  ]);

  await issue("2 drafts", "2026-09-10");
  for (const number of ["RK-2026-00001", "RE-2026-00003"]) {
    await app.click(number);
    await eventually(() => app.text()).toMatch(/Issue date 10 Sept? 2026 Booked on 31 Aug 2026/);
    await app.click("August 2026");
  }

  await app.click("Close and export");
  await app.sees("Nothing stands in the way");
  await eventually(() => app.browser.$$("[aria-label='In order']").length).toBeGreaterThan(1);
  expect(await app.browser.$$("[aria-label='Needs you']").length).toBe(0);
  await app.click("Close August 2026");
  await app.confirm("Close the month");
  const balances = await app.rows("Balances of the month");
  expect(balances.map((row) => row.replace(/ \| [^|]+/, " "))).toEqual([
    "1776 | | €59.59",
    "8336 | | €101.10",
    "8400 | | €313.60",
    "10001 | €373.19 |",
    "10002 | €101.10 |",
  ]);
  const datev = app.folder("datev");
  await app.click("Export DATEV");
  await app.choose("Folder for DATEV", datev);
  await app.sees("Exported 2 DATEV files");
  expect(readdirSync(datev).join()).toMatch(/^EXTF_Buchungsstapel_.*,EXTF_Debitoren_/);
  await app.click("Export DATEV again");
  await app.sees("the month is booked twice");
  await app.confirm("Not now");

  const einvoices = app.folder("einvoices");
  await app.click("Export XRechnung");
  await app.choose("Folder for XRechnung", einvoices);
  await app.sees("Exported 4 XRechnung files");
  expect(readdirSync(einvoices)).toHaveLength(4);
  const creditNote = readFileSync(join(einvoices, "RK-2026-00001.xml"), "utf8");
  expect(creditNote).toMatch(/TypeCode>381</);
  expect(creditNote).toMatch(/InvoiceDocumentReference>\s*<cbc:ID>RE-2026-00002</);

  // A new price would change these invoices, so it needs a reason.
  const setup = readFileSync(example("setup.toml"), "utf8").replace('"0.125"', '"0.1"');
  await app.go("Import");
  await app.chooseSetup(app.file("cheaper.toml", setup));
  await eventually(() => app.rows("cheaper.toml")).toEqual([
    `${MUELLER} | August 2026 | Speicher (GB-Stunden) | €50.00 | €40.00`,
  ]);
  await app.click("Apply as retroactive");
  await app.type("Reason", "Agreed in July");
  await app.confirm("Apply and draft corrections");
  await app.sees("1 invoiced item needs a correction");
});
