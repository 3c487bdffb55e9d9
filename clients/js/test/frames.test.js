import assert from "node:assert/strict";
import { test } from "node:test";
import { heard } from "./support/clients.js";
import { DELTA, WHOLE } from "./support/messages.js";
import { scripted } from "./support/scripted.js";

test("a login and a resume ask for deltas, unless the client wants JSON", async (t) => {
  for (const jsonState of [undefined, true]) {
    const { greetings, disrupt } = await scripted(t, { jsonState });
    await disrupt();
    const asked = greetings.map(({ deltas }) => deltas);
    assert.deepEqual(asked, jsonState ? [undefined, undefined] : [1, 1]);
  }
});

test("a channel ends with its room and with its connection", async (t) => {
  const { client, room, say, disrupt } = await scripted(t);
  await say(WHOLE);
  await disrupt();
  await say(DELTA);
  assert.equal(room.tick, 100);

  await say(WHOLE);
  await room.leave();
  const again = await client.join("42");
  await say(DELTA);
  assert.equal(again.state, undefined);
});

test("a bad frame is reported, and a resume mends the state", async (t) => {
  const { client, room, say, disrupt } = await scripted(t);
  /** @type {import("../src/tactus.js").TactusError[]} */
  const errors = heard((listener) => client.onError(listener));
  await say(WHOLE);
  await say(DELTA);
  await disrupt(DELTA);
  assert.deepEqual([room.tick, room.state], [103, { x: 1.25, hp: 9 }]);
  assert.deepEqual(
    errors.map(({ code, reason }) => [code, reason]),
    [[502, "bad_push"]],
  );
  assert.match(errors[0].message, /in a state frame, a delta's baseline isn't/);
  await say(WHOLE);
  assert.deepEqual([room.tick, room.state], [100, { x: 1.5, hp: 9 }]);
});

test("a fault that repeats is tried less and less often, until a minute is free of it", async (t) => {
  const { disrupt } = await scripted(t, { firstBackoff: 12, maxBackoff: 60 });
  t.mock.method(Math, "random", () => 0.25);
  const timers = t.mock.method(globalThis, "setTimeout");
  for (let fault = 0; fault < 5; fault++) {
    await disrupt(WHOLE.subarray(0, 5));
  }
  const later = performance.now() + 60_001;
  t.mock.method(performance, "now", () => later);
  await disrupt(WHOLE.subarray(0, 5));
  const waits = timers.mock.calls.map((call) => Number(call.arguments[1]));
  assert.deepEqual(
    waits.filter((millis) => millis <= 60),
    [3, 6, 12, 15, 15, 3],
  );
});
