import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serverAndBrowser } from "./support/browser.js";
import { connect, guest, heard } from "./support/clients.js";
import { COUNT, HOARD, PROBE } from "./support/probe.js";
import { Server } from "./support/server.js";
import { until } from "./support/until.js";

const { server, openWindow } = serverAndBrowser(
  new Server({ records: { hold: "1s" } }).withProbe(),
);

test("an operator signs in, ends a match, checks its record and bans a player", async (t) => {
  const name = "<img src=x>eve";
  const identity = { method: "password", username: name, password: "a long password" };
  const eve = connect(t, server);
  await eve.login({ ...identity, create: true });
  await eve.request(PROBE, HOARD);
  const match = await eve.joinOrCreate("arena");
  const closings = heard((listener) => match.onClosed(listener));
  const kicks = heard((listener) => eve.onKicked(listener));

  const window = await openWindow(t);
  const page = await window.newPage();
  /** @param {string} view */
  const visit = (view) => page.getByRole("link", { name: view }).click();
  /** @param {string} text */
  const row = (text) => page.locator("tbody tr:visible", { hasText: text }).first();
  /** @param {string} text @param {string} label */
  const press = (text, label) =>
    row(text).getByRole("button", { name: label, exact: true }).click();
  /** @param {string} label */
  const answer = (label) => page.locator("dialog").getByRole("button", { name: label }).click();

  const link = server.admin("url");
  await page.goto(link.split("#")[0]);
  await page.getByLabel("Token").fill("not the token");
  await page.keyboard.press("Enter");
  await page.getByText("That isn't this node's token.").waitFor();
  await page.goto(link);
  await row("ready").waitFor();
  await page.locator("figure", { hasText: "Players" }).getByText("1", { exact: true }).waitFor();
  assert.doesNotMatch(page.url(), /token/);
  assert.deepEqual(await window.cookies(), []);

  await visit("Plugins");
  await press("example-guess", "Disable");
  await answer("Disable");
  await row("example-guess").getByText("disabled", { exact: true }).waitFor();

  await visit("Services");
  await press("console", "Inspect");
  await page.locator("dialog pre", { hasText: "mailbox" }).waitFor();
  await answer("Done");

  await visit("Rooms");
  await press(match.id, "State");
  await page.locator("dialog pre", { hasText: "ships" }).waitFor();
  await answer("Done");
  await press(match.id, "Close");
  await answer("Close");
  await until(() => closings.length);

  await visit("Records");
  await press("arena", "Verify");
  await page.getByText("The replay is the same").waitFor();
  const [file] = await Promise.all([page.waitForEvent("download"), press("arena", "Download")]);
  const original = join(server.dataDir, "records", file.suggestedFilename());
  assert.deepEqual(readFileSync(await file.path()), readFileSync(original));

  await visit("Players");
  await page.getByLabel("Find").fill(name);
  await press(name, "Data");
  await page.locator("dialog").getByText("9223372036854775807").waitFor();
  const [data] = await Promise.all([page.waitForEvent("download"), answer("Export")]);
  assert.match(readFileSync(await data.path(), "utf8"), /9223372036854775807/);
  await answer("Done");
  await press(name, "Ban");
  await page.getByLabel("Reason").fill("<b>spam</b>");
  await answer("Ban");
  await row(name).getByText("<b>spam</b>").waitFor();
  await until(() => kicks.length);
  await assert.rejects(connect(t, server).login(identity), { reason: "banned" });
  assert.equal(await page.locator("main img").count(), 0);

  await visit("Logs");
  await press("root", "Change");
  await page.getByLabel("Level").fill("warn");
  await answer("Set");
  await row("root").getByText("warn").waitFor();
});

test("a player and an operator see a suspended match, and it goes on", async (t) => {
  const match = await (await guest(t, server)).joinOrCreate("board");
  const pauses = heard((listener) => match.onPaused(listener));
  const record = join(server.dataDir, "records", `tmp_${match.id}_tmp`);
  renameSync(record, `${record}.away`); // A turn can't be synced without its file.
  match.send(COUNT);
  await until(() => match.paused);
  await assert.rejects(match.request(COUNT), { code: 503, reason: "paused" });

  const page = await (await openWindow(t)).newPage();
  await page.goto(server.admin("url"));
  await page.getByRole("link", { name: "Rooms" }).click();
  const row = page.locator("tbody tr", { hasText: "its record can't be written" });
  await row.getByRole("button", { name: "Retry" }).click();
  await page.locator("dialog").getByRole("button", { name: "Retry" }).click();
  await page.getByText("is still suspended").waitFor();

  renameSync(`${record}.away`, record);
  await until(() => !match.paused);
  await page.getByRole("heading", { name: "Suspended" }).waitFor({ state: "hidden" });
  assert.deepEqual(pauses, [true, false]);
  assert.equal(await match.request(COUNT), 1);
  await match.leave();
});
