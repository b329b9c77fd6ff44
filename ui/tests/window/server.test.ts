import { expect, test } from "vitest";
import { App, eventually } from "../support/app";
import { freePort } from "../support/display";

test("the switch starts and stops the server, and what it takes shows up by itself", async () => {
  const app = await App.start();
  await app.click("Create new books");
  await app.choose("Create new books", app.path("books.einmal"));
  await app.go("Sources");
  await app.click("New token");
  await app.type("Name", "gateway");
  await app.confirm("Create the token");
  const token = await app.text("[role=alert] code");

  const port = await freePort();
  const url = `http://127.0.0.1:${port}/v1/events`;
  const event = {
    event_id: "evt_1",
    source: "edge",
    account_id: "acc_1",
    metric: "calls",
    quantity: 3,
    occurred_at: "2026-08-24T10:00:00Z",
  };
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const send = async () =>
    (await fetch(url, { method: "POST", headers, body: JSON.stringify(event) })).status;

  await app.type("Port", `${port}`);
  await app.click("Take usage over HTTP");
  await app.sees(url);
  expect([await send(), await send()]).toEqual([200, 200]);
  await eventually(() => app.text("section[aria-label=edge]")).toContain("New 1 Repeats 1 (50 %)");
  await app.drawsChart();

  await app.clickInRow("gateway", "Revoke");
  await app.confirm("Revoke");
  expect(await send()).toBe(401);

  await app.click("Take usage over HTTP");
  await app.sees("Off. Switch it on");
  await expect(send()).rejects.toThrow("fetch failed");
});
