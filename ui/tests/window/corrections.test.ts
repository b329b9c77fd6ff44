import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { App, eventually } from "../support/app";

const EVENT = {
  event_id: "evt_1",
  account_id: "acc_4821",
  metric: "storage_gb",
  quantity: 800,
  occurred_at: "2026-08-05T09:00:00Z",
};

/** Shows an invoice for a fee of 99.00 and 800 GB at 0.125. */
async function havingInvoiced(): Promise<App> {
  const app = await App.start();
  await app.createBooks();
  await app.drop(app.file("usage.jsonl", JSON.stringify(EVENT)));
  await app.click("Import 1 file");
  await app.sees("Imported 1 file");
  await app.openPeriod("August 2026");
  await app.sees("Ready €199.00");
  await app.clickInRow("Müller", "Draft");
  await app.click("Issue invoice");
  await app.type("Issue date", "2026-09-03");
  await app.confirm("Issue");
  await app.sees("Invoice RE-2026-00001");
  return app;
}

test("a double click credits once, and an adjustment is offset against that credit", async () => {
  const app = await havingInvoiced();
  await app.click("Correct");
  await app.type("Net amount", "1.250");
  await app.sees("can be read in two ways");
  await app.type("Net amount", "1,250.00");
  await app.type("Reason", "Goodwill");
  await app.click("Review");
  await app.sees("Only 199.00 of RE-2026-00001 can still be credited");
  await app.select("What to credit", "2. 800 × Speicher (GB-Stunden), up to €100.00");
  await app.select("How much", "A quantity");
  await app.type("Quantity", "80");
  await app.click("Review");
  await eventually(() => app.rows("Amounts")).toEqual([
    "Billed on RE-2026-00001 | €199.00 | €37.81 | €236.81",
    "Credited already | €0.00 | €0.00 | €0.00",
    "This credit note | €10.00 | €1.90 | €11.90",
    "Would remain | €189.00 | €35.91 | €224.91",
  ]);
  const page = app.browser.$("[role=dialog] img");
  await eventually(() => page.getProperty("naturalWidth")).toBeGreaterThan(0);
  // Both in one turn, so that the second comes before the button can lock.
  const twice = (button: HTMLElement) => [button.click(), button.click()];
  await app.browser.execute(twice, await app.browser.$("button=Issue").getElement());
  await app.sees("Credit note RK-");
  await app.click("RE-2026-00001");
  await eventually(() => app.rows("Corrections")).toEqual([
    expect.stringMatching(/^RK-\d+-00001 \| Credit note \| Issued \| €10.00/),
  ]);

  await app.click("Speicher");
  await app.clickInRow("Counted", "evt_1");
  await app.click("Adjust");
  await app.type("By", "200");
  await app.type("Reason", "The meter ran on");
  await app.confirm("Adjust");
  await app.sees("Draft credit note", "Net €25.00", "€10.00 of Speicher");
  await app.click("Review credit note");
  await app.sees("Credited already €10.00", "Would remain €164.00");
  expect(await app.browser.$("button=Issue").isEnabled()).toBe(false);
  await app.click("Offset");
  await app.type("Reason", "The same fault");
  await app.click("Offset");
  await app.sees("This credit note €15.00", "Would remain €174.00");
  await app.confirm("Issue");
  await eventually(() => app.text("h1")).toMatch(/^Credit note RK-\d+-00002/);
});

test("a disputed invoice is exported, settled, cancelled and reissued", async () => {
  const app = await havingInvoiced();
  await app.click("Dispute");
  await app.type("What the customer objects to", "The address is <b>old</b>");
  await app.confirm("Mark as disputed");
  await app.sees("The address is <b>old</b>");
  await app.click("August 2026");
  await app.sees("Invoice Disputed €199.00");
  await app.click("RE-2026-00001");

  const folder = app.folder("out");
  await app.click("Export PDF");
  await app.choose("Folder for PDF", folder);
  await app.sees("Exported 1 PDF file");
  await app.browser.$("aria/Syntax of the XRechnung").click();
  await app.click("As CII");
  await app.choose("Folder for XRechnung", folder);
  await app.sees("Exported 1 XRechnung (CII) file");
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"))).toEqual([
    expect.stringMatching(/^%PDF-/),
    expect.stringContaining("CrossIndustryInvoice"),
  ]);

  await app.click("Settle dispute");
  await app.type("How it was settled", "We send it anew");
  await app.confirm("Mark as settled");
  await app.sees("RE-2026-00001 Issued");

  await app.click("Correct");
  await app.click("Cancel and reissue");
  await app.type("Reason", "Wrong address");
  await app.click("Review");
  await app.sees("This cancellation €199.00", "Would remain €0.00 €0.00 €0.00");
  await app.confirm("Issue");
  await app.sees("This draft replaces RE-2026-00001", "Draft invoice", "Net €199.00");
  await app.click("Issue invoice");
  await app.confirm("Issue");
  await app.click("August 2026");
  await app.sees(
    "Invoice Cancelled €199.00",
    "Cancellation Issued €199.00",
    "Invoice Issued €199.00",
  );
});
