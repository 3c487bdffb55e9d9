import assert from "node:assert/strict";
import { test } from "node:test";
import { Datagrams } from "../src/datagrams.js";
import { ManualClock } from "./support/clock.js";
import { packetOf } from "./support/messages.js";

/**
 * Datagrams on a stand-in for the browser's WebTransport, which behaves as `network` says.
 *
 * @param {import("node:test").TestContext} test
 * @param {"open" | "refusing" | "silent" | "throwing" | "ticketless"} network
 */
function datagramsOn(test, network) {
  const clock = new ManualClock();
  const world = { clock, network, asked: /** @type {number[]} */ ([]), open: new Set() };

  class Session {
    /** @type {(failure: Error) => void} */
    #fail = () => {};
    closed = new Promise((_, reject) => (this.#fail = reject));
    ready = world.network === "open" ? Promise.resolve() : this.closed.then();
    #number = 0;
    datagrams = new TransformStream({
      transform: ([high, low], out) => {
        if (world.network === "open") {
          out.enqueue(packetOf({ number: ++this.#number, newest: high * 256 + low }));
        }
      },
    });

    constructor() {
      if (world.network === "throwing") {
        throw new Error("The page's policy forbids this.");
      }
      world.open.add(this);
      if (world.network === "refusing") {
        this.close();
      }
    }

    close() {
      world.open.delete(this);
      this.#fail(new Error("The session has failed."));
    }
  }
  Object.assign(globalThis, { WebTransport: Session });
  test.after(() => Reflect.deleteProperty(globalThis, "WebTransport"));

  const askForTicket = async () => {
    world.asked.push(clock.now() / 1000);
    assert.notEqual(world.network, "ticketless");
    return { port: 1, ticket: "t" };
  };
  const observer = {
    onMessage() {},
    onFlowChange() {},
    acknowledge: () => [],
    isInTickingRoom: () => true,
  };
  return Object.assign(world, { datagrams: new Datagrams("host", askForTicket, observer, clock) });
}

for (const network of /** @type {const} */ (["refusing", "throwing", "ticketless"])) {
  test(`it tries again after waits that double up to a minute: ${network}`, async (t) => {
    const world = datagramsOn(t, network);
    await world.clock.pass(190_000);
    assert.deepEqual(world.asked, [0, 2, 6, 14, 30, 62, 122, 182]);
    world.datagrams.close();
    assert.deepEqual([world.clock.pending, world.open.size], [0, 0]);
  });
}

test("a handshake ends with its ticket's life, or with the link", async (t) => {
  const world = datagramsOn(t, "silent");
  await world.clock.pass(13_000);
  assert.deepEqual([world.asked, world.open.size], [[0, 12], 1]);
  world.datagrams.close();
  await world.clock.pass(100);
  assert.deepEqual([world.clock.pending, world.open.size], [0, 0]);
});

test("a channel that has lasted is replaced soon after it goes silent", async (t) => {
  const world = datagramsOn(t, "refusing");
  await world.clock.pass(20_000);
  world.network = "open";
  await world.clock.pass(80_000);
  assert.ok(world.datagrams.flowing);
  world.network = "silent";
  await world.clock.pass(6000);
  assert.deepEqual([world.datagrams.flowing, world.open.size], [undefined, 0]);
  world.network = "open";
  await world.clock.pass(2000);
  assert.ok(world.datagrams.flowing);
});
