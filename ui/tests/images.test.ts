import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { App, eventually, example, REPOSITORY } from "./support/app";

const FOLDER = join(REPOSITORY, "docs/images");

test("the manual's images are taken of the demo", async () => {
  mkdirSync(FOLDER, { recursive: true });
  const app = await App.start();
  async function take(name: string, ...texts: string[]) {
    await app.sees(...texts);
    await app.screenshot(join(FOLDER, `${name}.png`));
  }

  await app.click("Try the demo");
  await take("periods", "Next step");
  await app.go("Alerts");
  await take("alert", "At stake, net");
  await app.click("Count");
  await app.click("Issue credit note");
  await eventually(() => app.browser.$("[role=dialog] img").getProperty("complete")).toBe(true);
  await take("review", "Would remain", "Postings");
  await app.confirm("Issue");
  await app.sees("Export XRechnung");
  await app.browser.$(".mantine-Notification-closeButton").click();
  await take("document", "Postings");
  await app.click("Show lineage");
  await take("lineage", "Billable unit");
  await app.go("Alerts");
  await app.click("Spreerad");
  await take("overlap", "The two sides");
  await app.go("Month end");
  await take("month-end", "Debit", "Numbers have no gaps");
  await app.go("Sources");
  await app.drawsChart();
  await take("sources", "Volume");
  await app.chooseUsage(example("events.jsonl"));
  await take("import", "As it is read");
});
