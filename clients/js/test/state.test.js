import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { parse } from "../src/json.js";
import { StateDecoder } from "../src/state-decoder.js";
import { randomBelow } from "./support/random.js";
import { bytesOf, DATAGRAM_STREAMS, STREAMS } from "./support/vectors.js";

/** @param {string[]} fields */
function hexOf(fields) {
  const bits = fields
    .map((field) => {
      const [, times = "1", words] = /^(?:(\d+) \* )?([^:]*):/.exec(field) ?? [];
      const binary = words.replace(/x(\w+)/g, (_, hex) =>
        [...Buffer.from(hex, "hex")].map((byte) => byte.toString(2).padStart(8, "0")).join(""),
      );
      return binary.replaceAll(" ", "").repeat(Number(times));
    })
    .join("");
  const bytes = bits.match(/.{1,8}/g)?.map((byte) => parseInt(byte.padEnd(8, "0"), 2)) ?? [];
  return Buffer.from(bytes).toString("hex");
}

describe("the vectors", () => {
  for (const { name, frames } of [...STREAMS, ...DATAGRAM_STREAMS]) {
    test(name, () => {
      const decoder = new StateDecoder();
      const given = [];
      for (const frame of frames) {
        if (frame.forget) {
          decoder.forget(frame.forget);
          continue;
        }
        if (frame.acknowledgements) {
          const owed = decoder.acknowledge().map((message) => Buffer.from(message).toString("hex"));
          assert.deepEqual(owed.sort(), frame.acknowledgements);
          continue;
        }
        assert.equal(frame.hex, hexOf(frame.fields));
        if (frame.refused) {
          assert.throws(() => decoder.read(bytesOf(frame)), new RegExp(frame.refused));
        } else {
          given.push({ frame, update: decoder.read(bytesOf(frame)) });
        }
      }
      // Only now, since no later frame may have changed a state.
      for (const { frame, update } of given) {
        assert.deepEqual([update?.room, update?.tick], [frame.room, frame.tick]);
        if ("input" in frame) {
          assert.deepEqual([update?.input, update?.waiting], [frame.input, frame.waiting]);
        }
        if (frame.state) {
          assert.deepEqual(update?.state, parse(`[${frame.state}]`)[0]);
        }
      }
    });
  }
});

test("a state shares its unchanged parts with the last", () => {
  const decoder = new StateDecoder();
  const stream = STREAMS.find(({ name }) => name.startsWith("Keys that"));
  const [, masked, edited] = stream?.frames.map((frame) => decoder.read(bytesOf(frame))) ?? [];
  assert.notEqual(edited?.state, masked?.state);
  assert.deepEqual(Object.keys(edited?.state), ["__proto__"]);
  assert.equal(edited?.state.__proto__, masked?.state.__proto__);
});

test("a mutated frame gives plain data or one of the decoder's own errors", () => {
  const below = randomBelow(16);
  const small = STREAMS.filter(({ frames }) =>
    frames.every((frame) => frame.refused || frame.state?.length < 400),
  );
  const outcomes = { read: 0, refused: 0 };
  for (let round = 0; round < 20_000; round++) {
    const frames = small[below(small.length)].frames.map((frame) => [...bytesOf(frame)]);
    const victim = frames[below(frames.length)];
    for (let mutations = 1 + below(3); mutations > 0; mutations--) {
      const at = 3 + below(victim.length);
      const replacements = [
        [victim[at] ^ (1 << below(8))],
        [below(256)],
        [],
        [victim[at], below(256)],
      ];
      victim.splice(at, 1, ...replacements[below(replacements.length)]);
    }
    const decoder = new StateDecoder();
    for (const frame of frames) {
      let update;
      try {
        update = decoder.read(Uint8Array.from(frame));
      } catch (failure) {
        assert.equal(Object.getPrototypeOf(failure), Error.prototype, `round ${round}: ${failure}`);
        outcomes.refused++;
        break;
      }
      assert.ok(!update || isPlain(update.state), `round ${round}`);
      outcomes.read += Number(frame === victim);
    }
  }
  assert.ok(outcomes.read > 500 && outcomes.refused > 500, JSON.stringify(outcomes));
});

/**
 * @param {unknown} value
 * @returns {boolean}
 */
function isPlain(value) {
  if (typeof value !== "object" || value === null) {
    return value !== undefined && !Number.isNaN(value);
  }
  const prototype = Array.isArray(value) ? Array.prototype : Object.prototype;
  return Object.getPrototypeOf(value) === prototype && Object.values(value).every(isPlain);
}
