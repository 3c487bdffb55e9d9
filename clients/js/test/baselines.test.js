import assert from "node:assert/strict";
import { test } from "node:test";
import { StateDecoder } from "../src/state-decoder.js";
import { DELTA, healed, WHOLE } from "./support/messages.js";

/** @param {Uint8Array[]} messages */
function decoderAfter(...messages) {
  const decoder = new StateDecoder();
  messages.forEach((message) => decoder.read(message));
  return decoder;
}

/** @param {StateDecoder} decoder */
function acknowledged(decoder) {
  return decoder.acknowledge().map((message) => [...message]);
}

test("a state frame tells the player's progress, which is 0 unless it is given", () => {
  const decoder = new StateDecoder();
  assert.deepEqual(decoder.read(WHOLE), {
    ...{ room: "42", tick: 100, state: { x: 1.5, hp: 9 } },
    ...{ input: 0, waiting: 0, isWhole: true },
  });
  assert.deepEqual(decoder.read(Uint8Array.of(1, 0xac, 0x02, 200, ...DELTA)), {
    ...{ room: "42", tick: 103, state: { x: 1.25, hp: 9 } },
    ...{ input: 300, waiting: 200, isWhole: false },
  });
});

test("a state builds on the anchor or on a state that was taken", () => {
  const decoder = decoderAfter(WHOLE);
  assert.deepEqual(decoder.read(healed(1, 5, 0, 2 ** 53 - 1, 2)), {
    ...{ room: "42", tick: 103, state: { x: 1.5, hp: 10 } },
    ...{ input: 2 ** 53 - 1, waiting: 2, isWhole: false, isOnBaseline: true },
  });
  assert.equal(decoder.read(healed(1, 7, 2))?.state.hp, 11);
  assert.equal(decoder.read(healed(1, 8, 3))?.state.hp, 11);
  assert.equal(decoder.read(healed(1, 9, 2))?.tick, 109);
  assert.equal(decoder.read(healed(1, 10, 5)), undefined, "5 is older than a baseline");
  assert.equal(decoder.read(healed(1, 11, 0))?.state.hp, 10);
  assert.deepEqual(decoder.read(DELTA)?.state, { x: 1.25, hp: 9 }, "the anchor is as it was");
});

test("a state is dropped if it is late, or its anchor or baseline is unknown", () => {
  const decoder = decoderAfter(WHOLE, healed(1, 5, 0));
  for (const message of [healed(1, 4, 0), healed(1, 5, 0), healed(2, 6, 0), healed(1, 7, 1)]) {
    assert.equal(decoder.read(message), undefined);
  }
  decoder.read(DELTA);
  assert.equal(decoder.read(healed(1, 8, 0)), undefined, "the anchor has been replaced");
  assert.equal(decoder.read(healed(2, 8, 3)), undefined, "its states went with it");
  assert.equal(decoder.read(healed(2, 1, 0))?.tick, 106);
  decoder.forget("42");
  assert.equal(decoder.read(healed(2, 9, 0)), undefined);
});

test("a frame that is dropped still counts", () => {
  assert.equal(decoderAfter(DELTA, WHOLE).read(healed(2, 1, 0))?.tick, 103);
});

test("the highest state is acknowledged once, and again if it is repeated", () => {
  const decoder = decoderAfter(WHOLE);
  assert.deepEqual(acknowledged(decoder), []);
  decoder.read(healed(1, 5, 0));
  decoder.read(healed(1, 300, 0));
  assert.deepEqual(acknowledged(decoder), [[3, 1, 0xac, 0x02]]);
  decoder.read(healed(1, 5, 0));
  assert.deepEqual(acknowledged(decoder), []);
  decoder.read(healed(1, 300, 0));
  assert.deepEqual(acknowledged(decoder), [[3, 1, 0xac, 0x02]]);
});

test("a room keeps at most 256 states", () => {
  const decoder = decoderAfter(
    WHOLE,
    ...Array.from({ length: 256 }, (_, i) => healed(1, i + 1, 0)),
  );
  assert.ok(decoder.read(healed(1, 257, 255)));
  assert.throws(() => decoder.read(healed(1, 258, 0)), /over 256 states/);
});

test("a message that is cut short, goes on, or has too long a number is refused", () => {
  const message = healed(1, 5, 0);
  for (let length = 0; length < message.length; length++) {
    assert.throws(() => decoderAfter(WHOLE, message.subarray(0, length)), /ends early/);
  }
  assert.throws(() => decoderAfter(WHOLE, Uint8Array.of(...message, 0)), /goes on after/);
  assert.throws(() => decoderAfter(healed(2 ** 53, 1, 0)), /over 53 bits/);
  assert.throws(() => decoderAfter(Uint8Array.of(2, ...Array(200).fill(128))), /over 53 bits/);
});
