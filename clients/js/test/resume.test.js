import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { WebSocket } from "ws";
import { Cable } from "./support/cable.js";
import { connect, guest, heard, tapped } from "./support/clients.js";
import { COUNT, EARN, ECHO, FINISH, NUMBER, PROBE, PUSH_TO } from "./support/probe.js";
import { Server } from "./support/server.js";
import { until } from "./support/until.js";

const server = new Server({ sessions: { resume_pushes: 10, heartbeat: "200ms" } });
before(() => server.withProbe().start());
after(() => server.close());

/**
 * Ann plays over a cable that can break, in a room with Bob.
 *
 * @param {import("node:test").TestContext} t
 * @param {import("../src/tactus.js").Options} [options]
 */
async function scene(t, options) {
  const cable = await Cable.to(t, server);
  const [ann, bob] = await Promise.all([guest(t, cable, options), guest(t, server)]);
  const anns = await ann.create("board");
  return {
    cable,
    ann,
    anns,
    bobs: await bob.join(anns.id),
    statuses: heard((listener) => ann.onStatus(listener)),
    resyncs: heard((listener) => ann.onResync(() => listener("resync"))),
    numbers: heard((listener) => ann.onPush(PROBE, NUMBER, listener)),
    /** @param {number} count */
    pushToAnn: (count) => bob.request(PROBE, PUSH_TO, { player: ann.player, count }),
    async cut() {
      cable.cut();
      await until(() => ann.status === "reconnecting");
    },
  };
}

test("a resume brings each missed push once, and the room's state", async (t) => {
  const { WebSocket, seen } = tapped();
  const { cable, ann, anns, bobs, statuses, resyncs, numbers, pushToAnn, cut } = await scene(t, {
    WebSocket,
  });
  await pushToAnn(2);
  await until(() => numbers.length === 2);
  await cut();
  await pushToAnn(3);
  await bobs.request(COUNT);
  assert.equal(anns.send(COUNT), false);
  const queued = ann.request(PROBE, ECHO, "made offline");
  cable.mend();

  assert.equal(await queued, "made offline");
  await until(() => anns.state?.count === 1);
  assert.deepEqual(numbers, [1, 2, 1, 2, 3]);
  assert.deepEqual([statuses, resyncs], [["reconnecting", "online"], []]);
  assert.equal(ann.rooms.get(anns.id), anns);
  assert.deepEqual([seen.wholeFrames, seen.states, seen.patches], [2, 0, 0]);
});

test("when answers are lost, keyed requests apply once and others fail", async (t) => {
  const { cable, ann, anns, cut } = await scene(t);
  cable.deafen();
  const keyed = [anns.request(COUNT), ann.request(PROBE, EARN, undefined, { key: "first" })];
  const plain = assert.rejects(ann.request(PROBE, ECHO, 1), { reason: "disconnected" });
  await until(
    () => /"type":7,"action":3/.test(cable.lost) && /"type":1003,"action":1,/.test(cable.lost),
  );
  await cut();
  await plain;
  cable.mend();

  assert.deepEqual(await Promise.all(keyed), [1, 1]);
  assert.deepEqual([await anns.request(COUNT), await ann.request(PROBE, EARN)], [2, 2]);
});

test("a link that goes silent is replaced", async (t) => {
  const { cable, anns, statuses } = await scene(t, { silenceTimeout: 1500 });
  cable.deafen();
  assert.equal(await anns.request(COUNT), 1);
  assert.deepEqual(statuses.slice(0, 2), ["reconnecting", "online"]);
});

test("a client whose timers sleep, as a hidden tab's do, pings when a push wakes it", async (t) => {
  t.mock.method(globalThis, "setInterval", () => undefined);
  const { pushToAnn } = await scene(t);
  const sends = t.mock.method(WebSocket.prototype, "send");
  const acknowledged = () =>
    sends.mock.calls.some((call) => JSON.parse(`${call.arguments[0]}`).data?.seq > 2);
  await until(async () => {
    await pushToAnn(1);
    return acknowledged();
  });
});

test("after too many missed pushes there is a resync, and the next resume is whole", async (t) => {
  const { cable, ann, anns, resyncs, numbers, pushToAnn, cut } = await scene(t);
  await cut();
  await pushToAnn(11);
  cable.mend();
  await until(() => ann.status === "online");
  await cut();
  await pushToAnn(2);
  cable.mend();

  assert.equal(await anns.request(COUNT), 1);
  assert.deepEqual([resyncs, numbers], [["resync"], [1, 2]]);
});

test("a match that ended meanwhile still gives its outcome", async (t) => {
  const { cable, anns, bobs, cut } = await scene(t);
  await cut();
  await bobs.request(FINISH);
  await until(() => bobs.closed);
  cable.mend();
  await until(() => anns.closed);
  assert.deepEqual(anns.closed, { reason: "finished", outcome: { count: 0 } });
});

test("a refused resume becomes a login, which keeps the seats that are left", async (t) => {
  const cable = await Cable.to(t, server);
  const device = { method: "guest", device: "one secret on two devices" };
  const [phone, laptop] = [connect(t, cable), connect(t, server)];
  const player = await phone.login(device);
  const [kept, given] = [await phone.create("board"), await phone.create("board")];
  cable.cut();
  await until(() => phone.status === "reconnecting");
  await laptop.login(device);
  await laptop.rooms.get(given.id)?.leave();
  cable.mend();

  assert.equal(await kept.request(COUNT), 1);
  assert.deepEqual([phone.player, [...phone.rooms.values()]], [player, [kept]]);
  assert.deepEqual(given.closed, { reason: "seat_lost" });
});

test("a match that ends while its player is away tells its result at the next login", async (t) => {
  const device = { method: "guest", device: "the device of one who is away" };
  const [cable, bob] = await Promise.all([Cable.to(t, server), guest(t, server)]);
  const phone = connect(t, cable);
  await phone.login(device);
  const bobs = await bob.join((await phone.create("board")).id);
  cable.cut();
  await until(() => phone.status === "reconnecting");
  await bobs.request(COUNT);
  await bobs.request(FINISH);

  const laptop = connect(t, server);
  const results = heard((listener) => laptop.onMissedResult(listener));
  await laptop.login(device);
  await until(() => results.length > 0);
  assert.deepEqual(results, [{ room: bobs.id, reason: "finished", outcome: { count: 1 } }]);
});

test("a result that the server repeats is told once", async (t) => {
  let closes = 0;
  class Unacknowledging extends WebSocket {
    /** @param {string} url */
    constructor(url) {
      super(url);
      this.on("message", (frame) => (closes += Number(`${frame}`.includes('"finished"'))));
    }

    /** @override @param {any} frame */
    send(frame) {
      super.send(frame.replace(/"seq":\d+/, '"seq":0'));
    }
  }
  const device = { method: "guest", device: "the device of one who hears twice" };
  const ann = connect(t, server, { WebSocket: Unacknowledging });
  const results = heard((listener) => ann.onMissedResult(listener));
  await ann.login(device);
  await (await ann.create("board")).request(FINISH);
  await until(() => closes === 1);
  await ann.login(device);
  await until(() => closes === 2);
  await ann.request(PROBE, ECHO, {});
  assert.deepEqual(results, []);
});

test("a client that can't get back gives up", async (t) => {
  const { ann, anns, statuses, cut } = await scene(t, { giveUpAfter: 2000 });
  await cut();
  await assert.rejects(anns.request(COUNT), { code: 503, reason: "unreachable" });
  assert.deepEqual([statuses, ann.rooms.size], [["reconnecting", "closed"], 0]);
});

test("the wait between tries is a random share of a limit that doubles", async (t) => {
  const cable = await Cable.to(t, server);
  cable.cut();
  t.mock.method(Math, "random", () => 0.25);
  const timers = t.mock.method(globalThis, "setTimeout");
  connect(t, cable, { WebSocket, firstBackoff: 12, maxBackoff: 60 });
  const waits = () =>
    timers.mock.calls.map((call) => Number(call.arguments[1])).filter((millis) => millis <= 60);
  await until(() => waits().length >= 5);
  assert.deepEqual(waits().slice(0, 5), [3, 6, 12, 15, 15]);
});

test("a player is the same after the server is killed and started again", async (t) => {
  const client = await guest(t, server);
  const { player } = client;
  const resyncs = heard((listener) => client.onResync(() => listener(client.player)));
  await client.request(PROBE, EARN);
  await server.kill();
  await server.start();
  assert.equal(await client.request(PROBE, EARN), 2);
  assert.deepEqual(resyncs, [player]);
});
