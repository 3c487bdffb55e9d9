import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { WebSocket } from "ws";
import { Client, TactusError } from "../src/tactus.js";
import { connect, guest, heard, tapped } from "./support/clients.js";
import {
  ANNOUNCE,
  COUNT,
  DRAW,
  ECHO,
  FINISH,
  IGNORE,
  KICK_ME,
  PROBE,
  REFUSE,
  WELCOME,
} from "./support/probe.js";
import { randomViews } from "./support/random.js";
import { Server } from "./support/server.js";
import { until } from "./support/until.js";

const server = new Server({ limits: { messages_per_second: 0 } });
before(() => server.withProbe().start());
after(() => server.close());

describe("requests", () => {
  test("one made while connecting is answered, with no login", async (t) => {
    const client = connect(t, server);
    assert.equal(client.status, "connecting");
    assert.deepEqual(await client.request(PROBE, ECHO, { text: "żó😀" }), { text: "żó😀" });
    await until(() => client.roundTrip > 0);
  });

  test("a whole number beyond 2^53 is exact both ways, and NaN is refused", async (t) => {
    const client = connect(t, server);
    assert.deepEqual(await client.request(PROBE, ECHO, [2n ** 53n + 1n, 7]), [2n ** 53n + 1n, 7]);
    await assert.rejects(client.request(PROBE, ECHO, { x: NaN }), { reason: "bad_data" });
    await assert.rejects(client.request(PROBE, ECHO, "\ud83d"), { reason: "bad_data" });
  });

  test("a failure has its code and reason", async (t) => {
    const failure = await connect(t, server)
      .request(9, 9)
      .catch((thrown) => thrown);
    assert.ok(failure instanceof TactusError);
    assert.deepEqual([failure.code, failure.reason], [404, "no_route"]);
  });

  test("their number and their wait are limited", async (t) => {
    const client = connect(t, server, { maxPending: 1 });
    const ignored = client.request(PROBE, IGNORE, undefined, { timeout: 50 });
    await assert.rejects(client.request(PROBE, ECHO, 1), { reason: "too_many_pending" });
    await assert.rejects(ignored, { code: 504, reason: "timeout" });
    assert.equal(await client.request(PROBE, ECHO, 2), 2);
  });

  test("one too long for the server is refused, and the connection stays", async (t) => {
    const client = await guest(t, server);
    const statuses = heard((listener) => client.onStatus(listener));
    await assert.rejects(client.request(PROBE, ECHO, "é".repeat(140_000)), { reason: "too_large" });
    assert.equal((await client.request(PROBE, ECHO, "e".repeat(140_000))).length, 140_000);
    assert.deepEqual(statuses, []);
  });

  test("close fails those that wait, and later ones", async (t) => {
    const client = connect(t, server);
    const waiting = client.request(PROBE, IGNORE);
    client.close();
    await assert.rejects(waiting, { reason: "closed" });
    await assert.rejects(client.request(PROBE, ECHO, 1), { reason: "closed" });
  });

  test("a wrong option is named", () => {
    assert.throws(() => new Client(server.url, { WebSocket, maxPending: 0 }), /maxPending must be/);
    // @ts-expect-error: misspelt on purpose
    assert.throws(() => new Client(server.url, { WebSocket, timeot: 5 }), /no option timeot/);
    assert.throws(() => new Client(), /needs a URL/);
  });
});

describe("logins", () => {
  test("a linked password gives the same player, whose first client is kicked", async (t) => {
    const first = await guest(t, server);
    const kicks = heard((listener) => first.onKicked(listener));
    const room = await first.create("board");
    const account = { method: "password", username: "ann", password: "a long password" };
    await first.link({ ...account, create: true });

    const second = connect(t, server);
    assert.equal(await second.login(async () => account), first.player);
    assert.deepEqual([...second.rooms.keys()], [room.id]);
    for (const { kind, playback, tickHertz, syncEvery } of [room, ...second.rooms.values()]) {
      assert.deepEqual([kind, playback, tickHertz, syncEvery], ["board", false, 0, 1]);
    }
    await until(() => first.status === "closed");
    assert.deepEqual(kicks, ["replaced"]);
    assert.deepEqual(room.closed, { reason: "client_closed" });
  });

  test("a refused login can be followed by another, and a request needn't wait for it", async (t) => {
    const client = connect(t, server);
    await assert.rejects(client.login({ method: "nonesuch" }), TactusError);
    const [player, room] = await Promise.all([client.login(), client.create("board")]);
    assert.equal(client.player, player);
    assert.equal(await room.request(COUNT), 1);
  });

  test("a logout ends the seats, and the guest can come back", async (t) => {
    const client = await guest(t, server);
    const { player } = client;
    const room = await client.create("board");
    await client.logout();
    assert.deepEqual([client.player, client.rooms.size], [undefined, 0]);
    assert.deepEqual(room.closed, { reason: "logged_out" });
    await assert.rejects(client.create("board"), { code: 401 });
    assert.equal(await client.login(), player);
  });

  test("an operator's announcement reaches every player", async (t) => {
    const [ann, bob] = await Promise.all([1, 2].map(() => guest(t, server)));
    const texts = heard((listener) => bob.onAnnouncement(listener));
    await ann.request(PROBE, ANNOUNCE, "Back at noon");
    await until(() => texts.length > 0);
    assert.deepEqual(texts, ["Back at noon"]);
  });

  test("a kick gives its reason, and fails what waits", async (t) => {
    const client = await guest(t, server);
    const kicks = heard((listener) => client.onKicked(listener));
    await assert.rejects(client.request(PROBE, KICK_ME), { reason: "kicked" });
    assert.deepEqual([kicks, client.status], [["asked_for_it"], "closed"]);
  });
});

describe("rooms", () => {
  test("players and a spectator share a state, and hear the outcome", async (t) => {
    const [ann, bob, eve] = await Promise.all([1, 2, 3].map(() => guest(t, server)));
    const anns = await ann.create("board");
    const bobs = await bob.join(anns.id);
    const eves = await eve.join(anns.id, { spectate: true });
    assert.equal((await eve.list("board")).find(({ room }) => room === anns.id)?.players, 2);

    assert.equal(await anns.request(COUNT), 1);
    assert.equal(bobs.send(COUNT), true);
    await until(() => [anns, bobs, eves].every((room) => room.state?.count === 2));
    const closes = heard((listener) => eves.onClosed(listener));
    await anns.request(FINISH);
    await until(() => closes.length > 0);
    assert.deepEqual(closes, [{ reason: "finished", outcome: { count: 2 } }]);
    assert.equal(eve.rooms.size, 0);
  });

  test("a listener added right after a join misses nothing", async (t) => {
    const client = await guest(t, server);
    for (let round = 0; round < 20; round++) {
      const room = await client.create("board", { private: true });
      const pushes = heard((listener) => room.onPush(WELCOME, listener));
      const states = heard((listener) => room.onState(listener));
      await room.request(COUNT);
      assert.deepEqual([pushes, states[0]], [["welcome"], { count: 0, drawing: {} }]);
      await room.leave();
    }
  });

  test("a private room takes its code, and a seat that was left takes nothing", async (t) => {
    const [ann, bob] = await Promise.all([1, 2].map(() => guest(t, server)));
    const { id, code } = await ann.create("board", { private: true });
    await assert.rejects(bob.join(id), TactusError);
    const room = await bob.join(undefined, { code });
    await room.leave();
    assert.deepEqual([room.id, room.closed?.reason, room.send(COUNT)], [id, "left", false]);
    await assert.rejects(room.request(COUNT), { reason: "no_room" });
  });

  test("a refusal goes to the request, or for a send to onError", async (t) => {
    const client = await guest(t, server);
    const room = await client.create("board");
    /** @type {string[]} */
    const reasons = [];
    const unsubscribe = client.onError((failure) => reasons.push(failure.reason));
    room.send(REFUSE);
    await assert.rejects(room.request(REFUSE), {
      code: 422,
      reason: "not_now",
      message: "Not now.",
    });
    unsubscribe();
    room.send(REFUSE);
    await room.request(COUNT);
    assert.deepEqual(reasons, ["not_now"]);
  });

  test("deltas and patches each rebuild any state, in the same room", async (t) => {
    const [binary, json] = [tapped(), tapped()];
    const ann = await guest(t, server, { WebSocket: binary.WebSocket });
    const bob = await guest(t, server, { WebSocket: json.WebSocket, jsonState: true });
    const statuses = heard((listener) => [ann, bob].forEach((one) => one.onStatus(listener)));
    const anns = await ann.create("board");
    const bobs = await bob.join(anns.id);
    const steady = { text: "x".repeat(2000) };
    await anns.request(DRAW, { steady });
    const first = anns.state.drawing.steady;
    const next = randomViews(20_240_229);
    for (let round = 0; round < 500; round++) {
      const drawing = { steady, round, changing: next() };
      await Promise.all([anns.request(DRAW, drawing), bobs.request(DRAW, drawing)]);
      assert.deepEqual(anns.state.drawing, drawing);
      assert.deepEqual(bobs.state.drawing, drawing);
    }
    assert.equal(anns.state.drawing.steady, first);
    assert.deepEqual(statuses, [], "a change that didn't fit would have dropped the link");
    assert.deepEqual(binary.seen, { wholeFrames: 1, deltas: 501, states: 0, patches: 0 });
    assert.deepEqual(json.seen, { wholeFrames: 0, deltas: 0, states: 1, patches: 501 });
  });

  test("the matchmaker seats two players, and skips one who cancelled", async (t) => {
    const [ann, bob, eve] = await Promise.all([1, 2, 3].map(() => guest(t, server)));
    const cancel = new AbortController();
    const cancelled = eve.findMatch("board", { signal: cancel.signal });
    cancel.abort();
    await assert.rejects(cancelled, { name: "AbortError" });
    const rooms = await Promise.all([ann.findMatch("board"), bob.findMatch("board")]);
    assert.equal(rooms[0].id, rooms[1].id);
    assert.equal(eve.rooms.size, 0);
  });

  test("a logout ends the wait for a match", async (t) => {
    const client = await guest(t, server);
    const waiting = client.findMatch("board");
    await assert.rejects(client.findMatch("board"), { reason: "already_queued" });
    await Promise.all([assert.rejects(waiting, TactusError), client.logout()]);
  });
});
