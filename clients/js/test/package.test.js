import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Server } from "./support/server.js";

const SOURCE = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "tactus-user-"));
const server = new Server();

/**
 * @param {string} program
 * @param {string[]} words
 */
async function run(program, ...words) {
  return (await promisify(execFile)(program, words, { cwd: folder, timeout: 90_000 })).stdout;
}

before(async () => {
  await server.start();
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  await run("npm", "pack", SOURCE);
  const [archive] = readdirSync(folder).filter((name) => name.endsWith(".tgz"));
  await run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${archive}`);
});

after(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

test("the package brings no other", () => {
  const installed = readdirSync(join(folder, "node_modules")).filter((name) => name[0] !== ".");
  assert.deepEqual(installed, ["tactus-client"]);
});

test("a script plays with it, and exits once the client is closed", async () => {
  const script = `
    import { Client } from "tactus-client";
    import { WebSocket } from ${JSON.stringify(import.meta.resolve("ws"))};
    const client = new Client("${server.url}", { WebSocket });
    await client.login();
    const room = await client.joinOrCreate("arena", { join: { name: "Ann" } });
    const { ships } = await new Promise((resolve) => room.onState(resolve));
    console.log(Object.values(ships).find((ship) => ship.player === client.player).name);
    client.close();`;
  writeFileSync(join(folder, "play.js"), script);
  assert.equal(await run(process.execPath, "play.js"), "Ann\n");
});

test("its declarations check a TypeScript user's code", async () => {
  const code = `
    import { Client, type Room } from "tactus-client";
    const room: Room<{ count: number }> = await new Client().joinOrCreate("board");
    room.onState((state) => state.count.toFixed());
    room.onState((state) => state.cuont);
    room.send("one");`;
  writeFileSync(join(folder, "use.ts"), code);
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--pretty", "false"];
  const tsc = join(SOURCE, "node_modules/.bin/tsc");
  const report = await run(tsc, ...flags, "use.ts").catch((failure) => failure.stdout);
  assert.deepEqual(report.match(/^\S+\(\d+/gm), ["use.ts(5", "use.ts(6"], report);
});
