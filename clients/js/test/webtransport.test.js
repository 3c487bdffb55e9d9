import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { serverAndBrowser } from "./support/browser.js";
import { KICK_ME, NOISE, PROBE, PULSE } from "./support/probe.js";
import { Relay } from "./support/relay.js";
import { Server } from "./support/server.js";

const relay = await Relay.open();
const listeners = {
  web: { transport: "websocket", port: 0 },
  quic: { transport: "webtransport", public_port: relay.port },
};
const { server, openWindow } = serverAndBrowser(new Server({ listeners }).withProbe());

beforeEach(() => (relay.loss = 0));
after(() => relay.close());

/**
 * Runs in the page. It takes a seat in a new meter, and notes what arrives and how.
 *
 * @param {{ options: import("../src/tactus.js").Options, pulse: number }} how
 */
async function enter({ options, pulse }) {
  const seen = {
    states: 0,
    statesOnSocket: 0,
    pulses: 0,
    /** @type {string[]} */
    transports: [],
    /** @type {string[]} */
    faults: [],
    /** @type {WebTransport[]} */
    sessions: [],
  };
  class TappedSocket extends WebSocket {
    /** @param {string} url */
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        seen.statesOnSocket += Number(data instanceof ArrayBuffer);
      });
    }
  }
  globalThis.WebTransport = class extends WebTransport {
    /** @param {ConstructorParameters<typeof WebTransport>} given */
    constructor(...given) {
      super(...given);
      seen.sessions.push(Object.assign(this, { given }));
    }
  };
  const { Client } = await import("/client-js/tactus.js");
  const client = new Client(undefined, { WebSocket: TappedSocket, ...options });
  client.onTransport((transport) => seen.transports.push(transport));
  client.onError(({ message }) => seen.faults.push(message));
  await client.login();
  const room = await client.create("meter");
  room.onPush(pulse, () => seen.pulses++);
  let lastTick = -1;
  room.onState(({ ticks, noise, sum }, tick) => {
    seen.states++;
    /** @type {number[]} */
    const numbers = noise;
    if (tick < lastTick || numbers.reduce((total, each) => total + each, ticks) !== sum) {
      seen.faults.push(`The state of tick ${tick} is wrong, or came after that of ${lastTick}.`);
    }
    lastTick = tick;
  });
  return { client, room, seen };
}

/**
 * @param {import("node:test").TestContext} test
 * @param {import("../src/tactus.js").Options} [options]
 */
async function player(test, options = {}) {
  const page = await (await openWindow(test)).newPage();
  // By this name, Chromium would look for the listener on IPv6 unless the ticket had its address.
  await page.goto(`http://localhost:${server.port}/client-js/tactus.js`);
  relay.target = Number(/quic https:\/\/127\.0\.0\.1:(\d+)/.exec(server.output)?.[1]);
  const game = await page.evaluateHandle(enter, { options, pulse: PULSE });
  /** @type {(holds: (game: Awaited<ReturnType<typeof enter>>) => unknown) => Promise<unknown>} */
  const until = (holds) => page.waitForFunction(holds, game, { polling: 20, timeout: 60_000 });
  return {
    game,
    until,
    flows: () => until(({ client }) => client.transport === "webtransport"),

    /** Waits for more states, all of them right, and gives how many took the WebSocket. */
    async play(states = 30) {
      await game.evaluate(({ seen }, states) => {
        Object.assign(seen, { states: -states, statesOnSocket: 0, pulses: 0 });
      }, states);
      await until(({ seen }) => seen.states >= 0 && seen.pulses > 0);
      assert.deepEqual(await game.evaluate(({ seen }) => seen.faults), []);
      return game.evaluate(({ seen }) => seen.statesOnSocket);
    },
  };
}

test("it plays on datagrams through a tenth of them lost, also with long states", async (t) => {
  relay.loss = 10;
  const { game, flows, play } = await player(t);
  await flows();
  await play();
  // A busy machine may stall for long enough to fall back for a moment.
  assert.ok((await play(150)) < 30);
  const { loss, roundTrip } = await game.evaluate(({ client: { loss, roundTrip } }) => ({
    loss,
    roundTrip,
  }));
  assert.ok(loss > 0.03 && loss < 0.25 && roundTrip > 0, JSON.stringify({ loss, roundTrip }));

  await game.evaluate(({ room }, action) => room.request(action, 1000), NOISE);
  assert.ok((await play(60)) < 20);
  assert.equal(await game.evaluate(({ room }) => room.state.noise.length), 1000);
});

test("a state that is too long for datagrams takes the WebSocket", async (t) => {
  const { game, flows, play } = await player(t);
  await flows();
  await game.evaluate(({ room }, action) => room.request(action, 6000), NOISE);
  assert.ok((await play(10)) >= 10);
  await game.evaluate(({ room }, action) => room.request(action, 0), NOISE);
  assert.ok((await play(60)) < 30);
});

test("it plays on through a block of UDP, and goes back to datagrams", async (t) => {
  const { game, until, flows, play } = await player(t);
  await flows();
  relay.loss = 100;
  await until(({ client }) => client.transport === "websocket");
  assert.ok((await play()) >= 30);
  relay.loss = 0;
  await flows();
  await play();
  assert.ok((await play(60)) < 30);
  const transports = await game.evaluate(({ seen }) => seen.transports.slice(0, 3));
  assert.deepEqual(transports, ["webtransport", "websocket", "webtransport"]);
});

test("it plays where UDP is blocked from the start", async (t) => {
  relay.loss = 100;
  const { game, play } = await player(t);
  assert.ok((await play()) >= 30);
  const seen = await game.evaluate(({ seen }) => [seen.transports, seen.sessions.length > 0]);
  assert.deepEqual(seen, [[], true]);
});

test("after a change of address it opens a channel with a new ticket", async (t) => {
  const { until, flows, play } = await player(t);
  await flows();
  relay.changeAddresses();
  await until(
    ({ seen, client }) => seen.sessions.length > 1 && client.transport === "webtransport",
  );
  await play();
  assert.ok((await play(60)) < 30);
});

test("a ticket works once", async (t) => {
  const { game, flows, play } = await player(t);
  await flows();
  const second = await game.evaluate(({ seen }) => {
    const [url, options] = /** @type {any} */ (seen.sessions.at(-1)).given;
    const again = new WebTransport(url, options);
    again.closed.catch(() => {});
    return again.ready.then(
      () => "opened",
      () => "refused",
    );
  });
  assert.equal(second, "refused");
  assert.ok((await play(60)) < 30);
});

test("the server ends the channel at a kick and at a logout", async (t) => {
  for (const kick of [[PROBE, KICK_ME], undefined]) {
    const { game, until, flows } = await player(t);
    await flows();
    await game.evaluate(({ client, seen }, kick) => {
      const session = seen.sessions[seen.sessions.length - 1];
      session.close = () => {}; // As a client would that wants to stay.
      session.closed.catch(() => {}).then(() => (seen.sessions.length = 0));
      (kick ? client.request(kick[0], kick[1]) : client.logout()).catch(() => {});
    }, kick);
    // Well before the 30 s after which an idle channel would end anyway.
    const started = Date.now();
    await until(
      ({ client, seen }) => seen.sessions.length === 0 && client.transport === "websocket",
    );
    assert.ok(Date.now() - started < 20_000);
  }
});

test("with the option off, it opens no channel", async (t) => {
  const { game, play } = await player(t, { datagrams: false });
  assert.ok((await play()) >= 30);
  assert.equal(await game.evaluate(({ seen }) => seen.sessions.length), 0);
});
