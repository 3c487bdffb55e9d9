// What every example page must do, on a phone of 360 pixels.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { PHONE, serverAndBrowser } from "./support/browser.js";
import { Cable } from "./support/cable.js";
import { Server } from "./support/server.js";
import { until } from "./support/until.js";

/** @import { TestContext } from "node:test" */
/** @import { Page, WebSocketRoute } from "playwright-core" */

/** The examples, and beside them a new project under `tactus dev`. */
class DevServer extends Server {
  project = this.newProject("pop");

  start() {
    return super.start(["dev", this.project, "--set", `data_dir=${this.dataDir}`]);
  }
}

const server = new DevServer();
const { openWindow } = serverAndBrowser(server);

/** `playing` is shown only while a match goes on, and `news` has the page's own words. */
const GAMES = [
  { kind: "arena", plugin: "example-arena", news: "#banner", playing: "#scores li.own" },
  { kind: "four", plugin: "lua", news: "#news", playing: "#news:text('Your turn')" },
  { kind: "pop", plugin: "pop", news: "#news", playing: "#dot" },
];
/** @typedef {(typeof GAMES)[number]} Game */

/** @type {URL | undefined} */
let consoleLink;

/**
 * As `server.admin`, without the time that a JVM takes to start.
 *
 * @param {string} command
 * @param {object} [change] the arguments of a command that changes something
 */
async function operate(command, change) {
  consoleLink ??= new URL(server.admin("url"));
  const token = readFileSync(join(server.dataDir, "plugins/console/token"), "utf8").trim();
  const reply = await fetch(new URL(`/api/${command}`, consoleLink), {
    method: change ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(change),
  });
  assert.equal(reply.status, 200, await reply.clone().text());
  return reply.json();
}

/** @param {Game} game @returns {Promise<string[]>} */
async function roomsOf({ kind }) {
  const { rows } = await operate(`rooms?kind=${kind}`);
  return rows.map((/** @type {{ room: string }} */ row) => row.room);
}

/** @param {Game} game */
async function closeRooms(game) {
  await Promise.all((await roomsOf(game)).map((room) => operate("close", { room })));
  await until(async () => (await roomsOf(game)).length === 0);
}

/** @param {Page} tab @param {Game} game @param {{ port: number }} [at] */
async function visit(tab, game, at = server) {
  await tab.goto(`http://127.0.0.1:${at.port}/${game.plugin}/`);
  if (game.kind === "four") {
    await tab.fill("#name", "W".repeat(16));
    await tab.getByRole("button", { name: "Play the bot" }).tap();
  }
}

/**
 * Opens a game's page on a phone, in a match of its own.
 *
 * @param {TestContext} t
 * @param {Game} game
 * @param {{ at?: { port: number }, onSocket?: (route: WebSocketRoute) => void }} [how]
 */
async function play(t, game, { at, onSocket } = {}) {
  await closeRooms(game);
  const tab = await (await openWindow(t, PHONE)).newPage();
  if (onSocket) {
    await tab.routeWebSocket("**/ws", onSocket);
  }
  await visit(tab, game, at);
  await playsOn(tab, game);
  const [room] = await roomsOf(game);
  return { tab, room };
}

/** @param {Page} tab */
async function assertFits(tab) {
  assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 360);
}

/** @param {Page} tab @param {Game} game @param {RegExp} words */
async function says(tab, game, words) {
  await tab.locator(game.news, { hasText: words }).waitFor();
  await assertFits(tab);
}

/** @param {Page} tab @param {Game} game */
async function playsOn(tab, game) {
  await tab.locator(game.playing).waitFor();
  await tab.locator("#banner").waitFor({ state: "hidden" });
  await assertFits(tab);
}

for (const game of GAMES) {
  test(`${game.kind} says that it reconnects, is paused and was closed`, async (t) => {
    const cable = await Cable.to(t, server);
    /** @type {WebSocketRoute} */
    let socket;
    /** @param {WebSocketRoute} route */
    const onSocket = (route) => (socket = route).connectToServer();
    const { tab, room } = await play(t, game, { at: cable, onSocket });
    /** @param {boolean} paused */
    const pause = (paused) =>
      socket.send(JSON.stringify({ type: 1002, action: 104, room, data: { paused } }));
    const picture = new URL(`../target/${game.kind}-phone.png`, import.meta.url);
    await tab.screenshot({ path: fileURLToPath(picture) });

    cable.cut();
    await says(tab, game, /Reconnecting/);
    cable.mend();
    await playsOn(tab, game);
    pause(true);
    await says(tab, game, /paused/);
    pause(false);
    await playsOn(tab, game);

    await operate("close", { room });
    await says(tab, game, /was closed: operator/);
  });

  test(`${game.kind} keeps its match through a plugin's reload and the page's`, async (t) => {
    const { tab, room } = await play(t, game);
    if (game.kind === "pop") {
      const page = join(server.project, "src/main/resources/web/index.html");
      writeFileSync(page, readFileSync(page, "utf8").replace("<title>pop", "<title>Pop 2"));
      await until(async () => (await (await fetch(tab.url())).text()).includes("Pop 2"));
    } else {
      assert.match(JSON.stringify(await operate("reload", { plugin: game.plugin })), /reloaded/i);
    }
    await tab.reload();
    await playsOn(tab, game);
    assert.deepEqual(await roomsOf(game), [room]);

    // The new tab has this one's session storage, as a duplicated tab does.
    const [copy] = await Promise.all([
      tab.waitForEvent("popup"),
      tab.evaluate(() => void open(location.href)),
    ]);
    await copy.locator(game.playing).waitFor();
    await says(tab, game, /another tab/);

    const { rows } = await operate("players");
    for (const { player } of rows) {
      await operate("kick", { player, reason: "x".repeat(80) });
    }
    await copy.setViewportSize(PHONE.viewport);
    await says(copy, game, /^Kicked by the server: x+\. Reload/);
    assert.match(`${await tab.textContent(game.news)}`, /another tab/);
  });
}

test("each page plays its own game in a tab that has seats in the others", async (t) => {
  const { tab } = await play(t, GAMES[0]);
  for (const game of [GAMES[1], GAMES[2], GAMES[0]]) {
    await visit(tab, game);
    await playsOn(tab, game);
  }
  await tab.goto(`http://127.0.0.1:${server.port}/lua/`);
  await playsOn(tab, GAMES[1]);
  await tab.getByRole("button", { name: "Column 7" }).tap();
  await tab.locator("#discs .side-1").waitFor();
});

test("a Lua project's page plays to a win", async (t) => {
  const lua = new Server();
  t.after(() => lua.close());
  await lua.start(["dev", lua.newProject("zap", "--lua")]);
  const tab = await (await openWindow(t, PHONE)).newPage();
  await tab.goto(`http://127.0.0.1:${lua.port}/lua/`);
  await tab.locator("#dot").waitFor();
  await until(async () => {
    await tab.locator("#dot").dispatchEvent("click");
    return (await tab.textContent("#news")) === "You won. Reload to play again.";
  });
  await assertFits(tab);
});

test("each page says why it can't join", async (t) => {
  await Promise.all(GAMES.map(closeRooms));
  await operate("drain", {});
  const tab = await (await openWindow(t, PHONE)).newPage();
  for (const game of GAMES) {
    await visit(tab, game);
    await says(tab, game, /making no new rooms/);
  }
});
