import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { PHONE, serverAndBrowser } from "./support/browser.js";
import { Cable } from "./support/cable.js";
import { guest, heard } from "./support/clients.js";
import { Server } from "./support/server.js";
import { until } from "./support/until.js";

/** @import { Room } from "../src/tactus.js" */
/** @typedef {{ x: number, y: number }} Spot */

// The game of tag, as docs/games/prediction.md has it.
const manual = readFileSync(new URL("../../../docs/games/prediction.md", import.meta.url), "utf8");
const scripts = mkdtempSync(join(tmpdir(), "tactus-manual-"));
for (const [file, language] of Object.entries({
  "rooms/tag.lua": "lua",
  "web/index.html": "html",
})) {
  mkdirSync(dirname(join(scripts, file)));
  writeFileSync(join(scripts, file), manual.split("```" + language)[1].split("```")[0]);
}
const { server, openWindow } = serverAndBrowser(
  new Server({ plugins: { lua: { script_dir: scripts } } }),
);
after(() => rmSync(scripts, { recursive: true }));

/**
 * Runs right for so many inputs, and then stands.
 *
 * @param {Room} room
 * @param {string | undefined} player
 * @param {number} count
 */
function run(room, player, count) {
  return room.predict({
    input: () => (count-- > 0 ? { x: 1, y: 0 } : undefined),
    select: (state) => /** @type {Spot} */ (state.runners[`${player}`]),
    step: (at, input) => ({ x: at.x + 8 * input.x, y: at.y }),
  });
}

test("the page steers its runner, and its shot hits what it draws", async (t) => {
  const target = await guest(t, server);
  const room = await target.joinOrCreate("tag");
  const tab = await (await openWindow(t)).newPage();
  await tab.goto(`http://127.0.0.1:${server.port}/lua/`);
  const others = () =>
    Object.entries(room.state?.runners ?? {}).filter(([id]) => id !== target.player);
  await until(() => others().length === 1);
  await tab.keyboard.down("ArrowDown");
  await until(() => others()[0][1].y > 200);

  run(room, target.player, 10);
  await tab.waitForFunction(
    () => document.querySelector("canvas")?.getContext("2d")?.getImageData(286, 150, 1, 1).data[3],
  );
  await tab.locator("canvas").click({ position: { x: 280, y: 150 } });
  await until(() => room.state.hits[others()[0][0]] === 1);
});

test("the page fits a phone, and says when its connection is lost", async (t) => {
  const cable = await Cable.to(t, server);
  const tab = await (await openWindow(t, PHONE)).newPage();
  await tab.goto(`http://127.0.0.1:${cable.port}/lua/`);
  await tab.waitForFunction(
    () => document.querySelector("canvas")?.getContext("2d")?.getImageData(200, 150, 1, 1).data[3],
  );
  cable.cut();
  await tab.getByText("Can't reach the server").waitFor();
  assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 360);
});

for (const jsonState of [false, true]) {
  test(`inputs count once through a cut and a reload, with jsonState ${jsonState}`, async (t) => {
    const cable = await Cable.to(t, server);
    const client = await guest(t, cable, { jsonState });
    const account = {
      method: "password",
      username: `ann-${jsonState}`,
      password: "a long password",
    };
    await client.link({ ...account, create: true });
    const room = await client.create("tag");
    const mine = run(room, client.player, 20);
    const corrections = heard((listener) => room.onState(() => listener(mine.correction)));
    await until(() => Number(mine.latest?.x) > 240);
    cable.cut();
    await until(() => client.status === "reconnecting");
    cable.mend();
    await until(() => mine.latest?.x === 360 && room.pendingInputs === 0);
    assert.deepEqual(new Set(corrections), new Set([0]));

    const reloaded = await guest(t, server, { jsonState });
    await reloaded.login(account);
    const same = /** @type {Room} */ (reloaded.rooms.get(room.id));
    assert.deepEqual([same.kind, same.tickHertz], ["tag", 20]);
    const errors = heard((listener) => reloaded.onError(listener));
    same.sendInput({ x: "left" });
    same.sendInput({ x: -1, y: 0 });
    await until(() => errors.length > 0 && same.pendingInputs === 0);
    assert.deepEqual(same.state.runners[`${reloaded.player}`], { x: 352, y: 150 });
    assert.deepEqual(
      errors.map((error) => /** @type {any} */ (error).reason),
      ["internal_error"],
    );
  });
}
