import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Blending } from "../src/blending.js";
import { Model } from "./support/model.js";

/** The other ship moves this far in a frame. */
const STEP = 0.2;

/** @param {Model} model */
function watch(model) {
  const interpolation = model.room.interpolate();
  /** The other ship's move at each frame. @param {number} millis */
  const steps = (millis) => {
    const read = () => Number(interpolation.value?.other.x);
    const path = [read(), ...model.run(millis, read)];
    return path.slice(1).map((x, i) => x - path[i]);
  };
  model.run(1000);
  return { interpolation, steps };
}

/** @param {number} step */
const isEven = (step, usual = STEP) => Math.abs(step - usual) <= 0.101 * usual;

describe("the clock", () => {
  test("moves evenly through jitter, loss and reordering, and never back", () => {
    for (const seed of [1, 2, 3, 4, 5]) {
      for (const network of [{}, { latency: 35, jitter: 80 }]) {
        const { interpolation, steps } = watch(Object.assign(new Model({ seed }), network));
        const all = steps(30_000);
        assert.ok(all.every((step) => step >= 0));
        assert.ok(all.filter((step) => isEven(step)).length > 0.96 * all.length);
        assert.ok(interpolation.delay <= 200);
      }
    }
  });

  test("its delay follows the jitter, up to what the server believes", () => {
    const model = new Model().perfect();
    const { interpolation, steps } = watch(model);
    assert.equal(interpolation.delay, 75);
    model.jitter = 45;
    steps(5000);
    assert.ok(interpolation.delay > 105 && steps(5000).every((step) => isEven(step)));
    model.jitter = 400;
    assert.ok(steps(5000).every((step) => step >= 0));
    assert.equal(interpolation.delay, 200);
    model.jitter = 0;
    steps(8000);
    assert.equal(interpolation.delay, 75);
  });

  test("spans the ticks between syncs", () => {
    const { steps } = watch(new Model({ hertz: 60, syncEvery: 6 }).perfect());
    assert.ok(steps(3000).every((step) => isEven(step, 3 * STEP)));
  });

  /** @type {Record<string, (model: Model, wait: (millis: number) => void) => void>} */
  const troubles = {
    "a stall": (model, wait) => (model.stall(2000), wait(2000)),
    "a longer round trip": (model) => (model.latency += 400),
    "a shorter round trip": (model) => (model.latency = 5),
    "a room with no news": (model, wait) => {
      model.isIdle = true;
      wait(20_000);
      model.isIdle = false;
    },
    "a hidden tab": (model) => model.run(60_000),
    "a pause": (model, wait) => {
      for (const paused of [true, false]) {
        model.isRunning = !paused;
        model.push(104, { paused });
        wait(paused ? 5000 : 0);
      }
    },
    "a move": (model, wait) => {
      model.isRunning = false;
      wait(800);
      model.isRunning = true;
      model.sendWhole();
    },
    "a room that stood still unannounced": (model, wait) => {
      model.isRunning = false;
      wait(3000);
      model.isRunning = true;
    },
  };
  for (const [name, trouble] of Object.entries(troubles)) {
    test(`recovers from ${name}`, () => {
      const model = new Model().perfect();
      const { interpolation, steps } = watch(model);
      const wait = (/** @type {number} */ millis) =>
        assert.ok(steps(millis).every((step) => step >= 0));
      wait(5000);
      trouble(model, wait);
      wait(2500);
      assert.ok(steps(2000).every((step) => isEven(step)));
      const behind = model.room.tick - interpolation.tick;
      assert.ok(behind > 0 && behind < 2, `${behind} ticks behind`);
    });
  }

  test("follows a playback's speed, pause and seeks", () => {
    const model = new Model({ playback: true }).perfect();
    const { interpolation, steps } = watch(model);
    for (const speed of [4, 0.2, 1]) {
      model.period = 50 / speed;
      model.push(103, { speed, paused: false });
      assert.ok(steps(4000).every((step) => step >= 0));
      assert.ok(steps(1000).every((step) => isEven(step, STEP * speed)));
    }
    model.isRunning = false;
    model.push(103, { speed: 1, paused: true });
    for (const tick of [3, 9000]) {
      model.run(500);
      const before = interpolation.tick;
      model.tick = tick;
      model.sendWhole();
      assert.deepEqual([...new Set(model.run(500, () => interpolation.tick))], [before, tick]);
    }
  });
});

test("an input names the tick that was drawn, or else the last state's", () => {
  const model = new Model();
  const { interpolation } = watch(model);
  const input = () => ({ drawn: interpolation.value?.other.x });
  const prediction = model.room.predict({ input, select: () => null, step: () => {} });
  model.run(5000);
  assert.ok(model.applied.some(({ seen }) => seen % 1 !== 0));
  assert.ok(model.applied.every(({ input, seen }) => Math.abs(input.drawn - seen) < 1 / 256));

  prediction.stop();
  model.run(1000);
  const { tick } = model.room;
  model.room.sendInput();
  model.run(2000);
  assert.equal(model.applied.at(-1)?.seen, tick);
});

test("at most 256 states are kept", () => {
  const model = new Model({ hertz: 1000, playback: true }).perfect();
  model.period = 0.1;
  model.push(103, { speed: 10, paused: false });
  model.jitter = 90;
  model.hasDatagrams = false;
  const { interpolation } = watch(model);
  assert.equal(Math.max(...model.run(500, () => model.room.tick - interpolation.tick)), 255);
});

test("numbers blend under their names, between members with the same key, id or index", () => {
  const blending = new Blending({ blended: ["x", "at"], angles: ["heading"], fullTurn: 360 });
  const earlier = {
    hp: 10,
    at: [0, { deep: 10 }],
    heading: 350,
    map: { ann: { x: 0 }, gone: { x: 5 } },
    list: [{ id: 1, x: 0 }, null, { id: 2, x: 100 }, { id: 3, x: 7 }],
    same: [{ x: 0 }],
    grown: [{ x: 0 }],
    x: 1,
  };
  const later = {
    hp: 20,
    at: [4, { deep: 30 }],
    heading: 30,
    map: { ann: { x: 4 }, come: { x: 9 } },
    list: [
      { id: 2, x: 200 },
      { id: 1, x: 8 },
    ],
    same: [{ x: 4 }],
    grown: [{ x: 4 }, { x: 8 }],
    x: "text",
  };
  assert.deepEqual(blending.between(earlier, later, 0.25), {
    ...earlier,
    at: [1, { deep: 15 }],
    heading: 360,
    map: { ann: { x: 1 }, gone: { x: 5 } },
    list: [{ id: 1, x: 2 }, null, { id: 2, x: 125 }, { id: 3, x: 7 }],
    same: [{ x: 1 }],
  });
});
