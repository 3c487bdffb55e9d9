// node check.js TACTUS|COLYSEUS PORT KIND: plays with that server's own client, stops the world,
// and fails unless the client's state is the view that the room reports.
import assert from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { Client as ColyseusClient } from "@colyseus/sdk";
import { WebSocket } from "ws";
import { Client as TactusClient } from "../../clients/js/src/tactus.js";
import { STOP } from "./world.js";

const [server, port, kind] = process.argv.slice(2);
const join = {
  async TACTUS() {
    const client = new TactusClient(`ws://127.0.0.1:${port}/ws`, { WebSocket });
    await client.login();
    return client.joinOrCreate(kind);
  },
  COLYSEUS: () => new ColyseusClient(`http://127.0.0.1:${port}`).joinOrCreate(kind),
};

const room = await join[server]();
const state = () => JSON.parse(JSON.stringify(room.state));
await sleep(500);
const first = state();
await sleep(2000); // Longer than a bullet lives.
const view = await room.request(STOP);
await sleep(500);
assert.deepStrictEqual(state(), view);
assert.notDeepStrictEqual(first, view, "the world stood still");
process.exit();
