import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { App } from "../support/app";

test("six clicks turn the demo's duplicate into an exported credit note", async () => {
  const app = await App.start();
  const folder = app.folder("out");

  await app.click("Try the demo");
  await app.click("Review", '//tr[.//a[@data-variant="filled"]]');
  await app.sees("drafts a credit note");
  const [, atStake, invoice] =
    (await app.text()).match(/At stake, net €(\S+).* Billed on (\S+)/) ?? [];
  await app.click("Count");
  await app.click("Issue credit note");
  await app.confirm("Issue");
  await app.click("Export XRechnung");
  await app.choose("Folder for XRechnung", folder);

  await app.sees("Exported 1 XRechnung file", `Corrects ${invoice}`, `Net €${atStake}`);
  const [file = ""] = readdirSync(folder);
  const xml = readFileSync(join(folder, file), "utf8");
  expect(xml).toContain(`<cbc:ID>${invoice}<`);
  expect(xml).toContain(`TaxExclusiveAmount currencyID="EUR">${atStake?.replace(",", "")}<`);

  await app.click("Show lineage");
  await app.sees("Confirmed alert", `Invoice ${invoice}`, "Not counted");
  await app.clickInRow("Not counted", "");
  await app.sees("First acceptance", '"event_id"');
});

test("one case is decided alone, the drafts are worked by hand, and an overlap is settled", async () => {
  const app = await App.start();
  await app.click("Try the demo");
  await app.click("Review", '//tr[.//a[@data-variant="filled"]]');
  await app.sees("Case 1 of");
  const [, cases] = (await app.text()).match(/Case 1 of (\d+)/) ?? [];
  await app.click("Only this case");
  await app.click("Count it once");
  await app.click("Next alert");
  await app.sees(`Case 1 of ${Number(cases) - 1}`);

  await app.click("RE-");
  await app.clickInRow("Held", "Draft");
  await app.sees("An alert on this customer is open");
  await app.click("Release");
  await app.type("Reason", "The customer is waiting");
  await app.confirm("Release");
  await app.click("Issue credit note");
  await app.confirm("Issue");

  await app.click("RE-");
  await app.click("Correct");
  await app.type("Net amount", "12.5");
  await app.type("Reason", "Goodwill");
  await app.click("Review");
  await app.confirm("Keep as draft");
  await app.sees("Draft credit note", "Net €12.50");
  await app.click("RE-");
  await app.click("Correct");
  await app.click("Cancel for good");
  await app.type("Reason", "Wrong address");
  await app.click("Review");
  await app.sees("has a credit note waiting to be issued");
  await app.confirm("Not now");
  await app.clickInRow("Held", "Draft");
  await app.click("Discard");
  await app.type("Reason", "Not agreed");
  await app.confirm("Discard");
  await app.sees("Drafts 0");

  await app.go("Alerts");
  await app.click("Spreerad");
  await app.sees("Charged by two agreements");
  expect(await app.rows("The two sides")).toEqual([
    expect.stringMatching(/^v-spreerad \| Start .* Gives way$/),
    expect.stringMatching(/^v-spreerad-flotte \| Flotte .* Stays$/),
  ]);
  await app.sees("Plattformgebühr Start 22");
  await app.click("Bill only the later contract");
  await app.sees("Confirmed by");
  await app.click("Draft invoice");
  await app.sees("21 days");
});
