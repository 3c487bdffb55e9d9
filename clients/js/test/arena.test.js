import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { PHONE, serverAndBrowser } from "./support/browser.js";
import { Cable } from "./support/cable.js";
import { guest } from "./support/clients.js";
import { Server } from "./support/server.js";
import { until } from "./support/until.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */
/** @import { Room } from "../src/tactus.js" */
/** @import { Point, Ship, View } from "../../../examples/arena/src/main/resources/web/view.js" */

const { server, openWindow } = serverAndBrowser();

/**
 * Gives a way to open tabs of one window.
 *
 * @param {TestContext} t
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function newWindow(t, options) {
  const context = await openWindow(t, options);
  /** @type {(at: { port: number }, query: string, name?: string) => Promise<Page>} */
  return async ({ port }, query, name) => {
    const tab = await context.newPage();
    await tab.goto(`http://127.0.0.1:${port}/example-arena/?${query}`);
    await tab.locator("#scores li").first().waitFor();
    if (name) {
      await tab.fill("#name", name);
      await tab.press("#name", "Enter");
    }
    return tab;
  };
}

/**
 * Watches a match from outside the browser.
 *
 * @param {TestContext} t
 * @param {string} [id] by default, the newest
 */
async function referee(t, id) {
  const client = await guest(t, server);
  /** @type {Room<View>} */
  const room = await client.join(id ?? (await client.list("arena")).at(-1)?.room, {
    spectate: true,
  });
  /** @param {string} name */
  const find = (name) => Object.values(room.state?.ships ?? {}).find((one) => one.name === name);
  /** @param {string} name */
  const follow = async (name) => {
    await until(() => find(name));
    return () => /** @type {Ship} */ (find(name));
  };
  return { client, room, follow };
}

/**
 * Gives a way to find a place of the field on the screen.
 *
 * @param {Page} tab
 */
async function locator(tab) {
  const { width = 0, height = 0 } = (await tab.locator("#field").boundingBox()) ?? {};
  const scale = Math.min(width / 1248, height / 848);
  return (/** @type {Point} */ { x, y }) => ({
    x: width / 2 + (x - 600) * scale,
    y: height / 2 + (y - 400) * scale,
  });
}

/**
 * Points at a gem until the ship has gained one.
 *
 * @param {Page} tab
 * @param {Room<View>} room
 * @param {() => Ship} ship
 */
async function grabGem(tab, room, ship) {
  const { score } = ship();
  const onScreen = await locator(tab);
  await until(async () => {
    const { x, y } = onScreen(Object.values(room.state?.gems ?? {})[0] ?? ship());
    await tab.mouse.move(x, y);
    return ship().score > score;
  });
}

/**
 * @param {Page} tab
 * @param {string} list
 */
function names(tab, list) {
  return tab.locator(`${list} bdi`).allTextContents();
}

test("two tabs play each other, and one whose connection is cut plays on", async (t) => {
  const cable = await Cable.to(t, server);
  const open = await newWindow(t);
  const annsTab = await open(cable, "bots=0", "Ann");
  const bobsTab = await open(server, "bots=0", "<i>Bob</i>");
  const { room, follow } = await referee(t);
  const [ann, bob] = [await follow("Ann"), await follow("<i>Bob</i>")];
  await until(async () => (await names(annsTab, "#scores")).includes("<i>Bob</i>"));

  await bobsTab.keyboard.down("ArrowLeft");
  await until(() => bob().x < 40);
  await bobsTab.keyboard.press("Space");
  await until(() => bob().mode === "CHARGING");
  await bobsTab.keyboard.up("ArrowLeft");
  await grabGem(annsTab, room, ann);
  const { player } = ann();

  cable.cut();
  await annsTab.locator("#status.reconnecting").waitFor();
  await until(() => ann().mode === "AWAY");
  await grabGem(bobsTab, room, bob);
  const { score } = ann();
  cable.mend();
  await annsTab.locator("#status.online").waitFor();
  await grabGem(annsTab, room, ann);
  assert.deepEqual([ann().player, score > 0, ann().score > score], [player, true, true]);
  for (const tab of [annsTab, bobsTab]) {
    const shown = tab.locator("#scores li", { hasText: "Ann" }).locator("b");
    await until(async () => Number(await shown.textContent()) === ann().score);
  }

  await annsTab.reload();
  await annsTab.locator("#scores li.own", { hasText: "Ann" }).waitFor();
  assert.equal((await names(annsTab, "#scores")).length, 2);
});

test("two tabs play on from where they were after the server is killed", async (t) => {
  const open = await newWindow(t);
  const annsTab = await open(server, "bots=0&seconds=119", "Ann");
  const bobsTab = await open(server, "bots=0&seconds=119", "Bob");
  const tabs = [annsTab, bobsTab];
  const before = await referee(t);
  await grabGem(annsTab, before.room, await before.follow("Ann"));
  await grabGem(bobsTab, before.room, await before.follow("Bob"));
  const [annBefore, bobBefore] = [(await before.follow("Ann"))(), (await before.follow("Bob"))()];
  before.client.close();

  await server.kill();
  for (const tab of tabs) {
    await tab.locator("#status.reconnecting").waitFor();
  }
  await server.start();
  for (const tab of tabs) {
    await tab.locator("#status.online").waitFor();
  }

  const { room, follow } = await referee(t, before.room.id);
  for (const [tab, was] of /** @type {const} */ ([
    [annsTab, annBefore],
    [bobsTab, bobBefore],
  ])) {
    const ship = await follow(was.name);
    assert.equal(ship().player, was.player);
    assert.ok(ship().score >= was.score && room.tick >= before.room.tick);
    await tab.keyboard.down("ArrowLeft");
    await until(() => ship().x < 40);
    await tab.keyboard.up("ArrowLeft");
    await grabGem(tab, room, ship);
    const shown = tab.locator("#scores li.own", { hasText: was.name }).locator("b");
    await until(async () => Number(await shown.textContent()) === ship().score);
  }
});

test("a player watches a match again, and an operator shows its record", async (t) => {
  const open = await newWindow(t);
  const tab = await open(server, "bots=4&seconds=12", "Di");
  const { room, follow } = await referee(t);
  const { player } = (await follow("Di"))();
  await tab.locator("#again").waitFor();
  const finalScores = await tab.locator("#scores li").allTextContents();
  await tab.click("#again");

  await tab.locator("#clock", { hasText: /0:1[01]/ }).waitFor();
  await tab.getByRole("button", { name: "Pause" }).click();
  await tab.getByRole("button", { name: "Play", exact: true }).waitFor();
  await tab.fill("#seek", "8500");
  await tab.locator("#clock", { hasText: "0:04" }).waitFor();
  await tab.locator("#elapsed", { hasText: "0:08 / 0:1" }).waitFor();
  await tab.press("#seek", "ArrowLeft");
  await tab.locator("#clock", { hasText: "0:09" }).waitFor();
  for (const width of [360, 430, 700]) {
    await tab.setViewportSize({ width, height: 640 });
    assert.ok(Number((await tab.locator("#seek").boundingBox())?.width) > 300);
    assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), width);
    assert.ok(await tab.locator("#deck").evaluate((bar) => bar.scrollHeight <= bar.clientHeight));
  }
  await tab.setViewportSize(PHONE.viewport);
  await tab.screenshot({ path: fileURLToPath(new URL("../target/playback.png", import.meta.url)) });
  await tab.selectOption("#speed", "4");
  await tab.click("#toggle");
  await tab.locator("#clock", { hasText: "0:00" }).waitFor();
  assert.deepEqual(await tab.locator("#scores li").allTextContents(), finalScores);
  await tab.click("#eject");
  await tab.locator("#clock", { hasText: /0:1[012]/ }).waitFor();
  assert.equal(await tab.isVisible("#deck"), false);
  await tab.close();

  const records = join(server.dataDir, "records");
  const file = readdirSync(records, { encoding: "utf8", recursive: true }).find((name) =>
    name.endsWith(`${room.id}.rec`),
  );
  const cinema = new Server({ data_dir: server.dataDir });
  t.after(() => cinema.kill("SIGTERM").then(() => cinema.close()));
  const flags = ["--as", `${player}`, "--speed", "3"];
  const output = await cinema.start(["record", "play", join(records, `${file}`), ...flags]);
  assert.ok(output.includes(`http://127.0.0.1:${cinema.port}/example-arena/?playback`), output);
  const screen = await open(cinema, "playback");
  await screen.locator("#clock", { hasText: "0:00" }).waitFor();
  assert.deepEqual(await screen.locator("#scores li").allTextContents(), finalScores);
  assert.equal(await screen.textContent("#scores li.own bdi"), "Di");
  assert.equal(await screen.inputValue("#speed"), "3");
  assert.deepEqual(await (await guest(t, cinema)).list("arena"), []);
});

test("a match ends, its score is kept, and the next begins", async (t) => {
  const open = await newWindow(t);
  const tab = await open(server, "bots=0&seconds=20", "Cy");
  const { room, follow } = await referee(t);
  await grabGem(tab, room, await follow("Cy"));
  await tab.locator("#banner", { hasText: "You win with" }).waitFor();
  await tab.locator("#best li.own", { hasText: "Cy" }).waitFor();
  assert.equal(await tab.textContent("#clock"), "0:00", "it is ranked before the next match");
  await tab.locator("#banner").waitFor({ state: "hidden" });
  await until(async () => /^0:[12]/.test((await tab.textContent("#clock")) ?? ""));
});

test("one tab plays bots, on a canvas that shows the ships", async (t) => {
  const tab = await (await newWindow(t))(server, "bots=5", "Ann");
  const { room, follow } = await referee(t);
  const ann = await follow("Ann");
  assert.equal((await names(tab, "#scores")).filter((name) => name.endsWith("(bot)")).length, 5);
  while (ann().score < 3) {
    await grabGem(tab, room, ann);
  }
  await tab.screenshot({ path: fileURLToPath(new URL("../target/arena.png", import.meta.url)) });
  const hasPinkShip = () =>
    tab.evaluate(() => {
      const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("field"));
      const { data = [] } =
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
      return data.some(
        (red, at) =>
          at % 4 === 0 &&
          red > 240 &&
          data[at + 1] < 100 &&
          data[at + 2] > 120 &&
          data[at + 3] === 255,
      );
    });
  await until(hasPinkShip);
});

test("the ship moves and its shot flashes before the room has heard of either", async (t) => {
  const tab = await (await newWindow(t))(server, "bots=0&seconds=114", "Eve");
  const ship = await (await referee(t)).follow("Eve");
  await tab.keyboard.down("KeyA");
  await until(() => ship().x < 40);
  await tab.keyboard.up("KeyA");
  await tab.evaluate(
    () =>
      new Promise((resolve) => {
        WebSocket.prototype.send = () => {};
        for (const code of ["KeyD", "Space", "KeyF"]) {
          dispatchEvent(new KeyboardEvent("keydown", { code }));
        }
        const pen = CanvasRenderingContext2D.prototype;
        let [hasMoved, hasFlashed] = [false, false];
        pen.fillText = (_name, x) => (hasMoved ||= x > 120);
        pen.moveTo = () => (hasFlashed = true); // Only a beam is drawn with this.
        setInterval(() => hasMoved && hasFlashed && resolve(undefined), 10);
      }),
  );
  assert.deepEqual([ship().x < 60, ship().shot], [true, null]);
});

test("a key and the mouse shoot a rival", async (t) => {
  const open = await newWindow(t);
  const bobsTab = await open(server, "bots=0&seconds=113", "Bob");
  const annsTab = await open(server, "bots=0&seconds=113", "Ann");
  const { follow } = await referee(t);
  const [ann, bob] = [await follow("Ann"), await follow("Bob")];
  await bobsTab.keyboard.down("KeyW");
  await bobsTab.keyboard.press("KeyF");
  await until(() => bob().shot?.angle === -1.57);
  await bobsTab.keyboard.up("KeyW");

  const onScreen = await locator(annsTab);
  await until(async () => {
    const { x, y } = onScreen(bob());
    await annsTab.mouse.click(x, y, { button: "right" });
    return ann().shot?.hits.includes(0);
  });
  await annsTab.locator("#link", { hasText: /online by WebSocket.*ms round trip/s }).waitFor();
});

test("a finger that is held still steers, a second one shoots, and a tap dashes", async (t) => {
  const tab = await (await newWindow(t, PHONE))(server, "bots=0&seconds=118", "Flo");
  const ship = await (await referee(t)).follow("Flo");
  const onScreen = await locator(tab);
  const screen = await tab.context().newCDPSession(tab);
  /** @type {(type: "touchStart" | "touchEnd", ...fingers: (Point & { id: number })[]) => unknown} */
  const touch = (type, ...fingers) =>
    screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: fingers.map((finger) => ({ ...finger, ...onScreen(finger) })),
    });
  /** @param {Point} place */
  const reaches = ({ x, y }) => until(() => Math.hypot(ship().x - x, ship().y - y) < 15);
  const first = { id: 1, x: ship().x < 600 ? 1100 : 100, y: 400 };
  const second = { id: 2, x: 600, y: 100 };

  await touch("touchStart", first);
  await touch("touchStart", first, second);
  await touch("touchEnd", second);
  await reaches(first);
  assert.equal(ship().shot?.number, 1);
  await touch("touchStart", first, second);
  await touch("touchEnd", first);
  await reaches(second);
  await touch("touchEnd");
  assert.equal(ship().mode, "READY");

  const { x, y } = onScreen(first);
  await until(async () => {
    await tab.touchscreen.tap(x, y); // On a busy machine, one may last too long for a tap.
    return ship().mode !== "READY";
  });
});

test("names can be read on a phone, and stay on the field", async (t) => {
  const name = "W".repeat(16);
  const tab = await (await newWindow(t, PHONE))(server, "bots=0&seconds=117", name);
  const ship = await (await referee(t)).follow(name);
  await tab.keyboard.down("ArrowLeft");
  await until(() => ship().x < 40);
  const { pixels, left } = await tab.evaluate(
    () =>
      new Promise((resolve) => {
        CanvasRenderingContext2D.prototype.fillText = function (_text, x) {
          const { a: scale, e: shift } = this.getTransform();
          const size = Number(/([\d.]+)px/.exec(this.font)?.[1]);
          resolve({ pixels: size * scale, left: shift + x * scale });
        };
      }),
  );
  assert.ok(pixels > 11 && left >= 0, `${pixels} pixels high, from ${left}`);
});

test("the name box lets go of the keys, and keeps only a name that can join", async (t) => {
  const tab = await (await newWindow(t))(server, "bots=0&seconds=116", "Gus\u0007\tB");
  const ship = await (await referee(t)).follow("Gus  B");
  await tab.press("#name", "Enter"); // With no change to the name.
  await tab.keyboard.down("KeyA");
  await until(() => ship().x < 40);

  await tab.evaluate(() => sessionStorage.setItem("arena.name", `\n${"x".repeat(40)}`));
  await tab.goto(tab.url().replace("116", "115"));
  await tab.locator("#scores li.own", { hasText: "x".repeat(16) }).waitFor();
});

test("a tab can watch without a ship, and then play", async (t) => {
  const player = await guest(t, server);
  await player.joinOrCreate("arena");
  const tab = await (await newWindow(t))(server, "watch");
  assert.equal(await tab.locator("#scores li.own").count(), 0);
  assert.equal(await tab.isVisible("#name"), false);

  await tab.goto(tab.url().replace("?watch", ""));
  await tab.locator("#scores li.own").waitFor();
});
