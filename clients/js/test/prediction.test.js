import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Model } from "./support/model.js";

const SEEDS = [1, 2, 3, 4, 5];

/**
 * Predicts a ship that flies right by 1 an input. Each input has its count as `n`.
 *
 * @param {Model} model
 * @param {object} [changes] to the options
 */
function fly(model, changes) {
  let n = 0;
  return model.room.predict({
    input: () => ({ x: 1, n: ++n }),
    select: (state) => state.me,
    step: model.step,
    ...changes,
  });
}

/** @param {(number | undefined)[]} numbers */
const stepsOf = (numbers) => numbers.slice(1).map((one, i) => Number(one) - Number(numbers[i]));

/** @param {Model} model */
function assertEachInputOnce({ applied }) {
  assert.ok(applied.length > 0);
  applied.forEach(({ input }, i) => assert.equal(input.n, i + 1));
}

describe("on 150 ms with jitter and 10% loss", () => {
  const networks = {
    datagrams: {},
    "reordered datagrams": { latency: 35, jitter: 80 },
    "the connection": { hasDatagrams: false },
  };
  for (const [name, network] of Object.entries(networks)) {
    test(`over ${name}, a step that agrees is never corrected`, () => {
      for (const seed of SEEDS) {
        const model = Object.assign(new Model({ seed }), network);
        const prediction = fly(model);
        model.run(2000);
        const frames = model.run(30_000, () => [prediction.value?.x, prediction.correction]);

        assertEachInputOnce(model);
        assert.ok(model.applied.length > 0.9 * model.tick, `${model.applied.length} inputs`);
        assert.ok(frames.every(([, correction]) => correction === 0));
        assert.ok(stepsOf(frames.map(([x]) => x)).every((step) => step >= 0 && step < 0.25));
      }
    });
  }

  test("a step that disagrees converges, with no jump", () => {
    for (const seed of SEEDS) {
      const model = new Model({ seed });
      let x = 1;
      const step = (/** @type {any} */ ship, /** @type {any} */ input) => ({
        ...ship,
        x: ship.x + 1.5 * input.x,
      });
      const prediction = fly(model, { input: () => ({ x }), step });
      model.run(1000);
      const path = model.run(3000, () => prediction.value?.x);
      x = 0;
      path.push(...model.run(3000, () => prediction.value?.x));

      assert.ok(stepsOf(path).every((one) => Math.abs(one) < 0.5));
      assert.deepEqual(prediction.value, model.ship);
    }
  });

  test("a long stall stops the inputs, and its backlog drains with no freeze", () => {
    for (const seed of SEEDS) {
      const model = new Model({ seed });
      const prediction = fly(model);
      model.run(5000);
      model.stall(3000);
      assert.ok(Math.max(...model.run(3000, () => model.room.pendingInputs)) <= 15);
      model.run(1000);
      assert.ok(model.waiting.length > 4);
      const path = model.run(2000, () => prediction.value?.x);

      assert.ok(stepsOf(path).every((step) => step > 0.09));
      assert.ok(model.waiting.length <= 3, `${model.waiting.length} wait`);
      assertEachInputOnce(model);
    }
  });

  test("a fast room that syncs seldom gets its inputs in few messages", () => {
    const model = new Model({ hertz: 250, syncEvery: 10 });
    fly(model);
    model.run(10_000);
    assertEachInputOnce(model);
    assert.ok(model.applied.length > 0.9 * model.tick);
    assert.ok(model.sent.length < 700);
  });
});

describe("pacing", () => {
  test("the buffer grows with the jitter, and shrinks again", () => {
    const model = new Model().perfect();
    fly(model);
    const measure = () => {
      model.run(6000);
      const [tick, applied] = [model.tick, model.applied.length];
      const depths = model.run(10_000, () => model.waiting.length);
      assert.ok(model.applied.length - applied > 0.96 * (model.tick - tick));
      return depths.reduce((sum, depth) => sum + depth) / depths.length;
    };
    assert.ok(measure() <= 1);
    model.jitter = 300;
    assert.ok(measure() > 1.2);
    model.jitter = 0;
    assert.ok(measure() <= 1.1);
  });

  test("the buffer that a stalling connection needed is given up once datagrams flow", () => {
    const model = new Model().perfect();
    model.hasDatagrams = false;
    fly(model);
    for (let second = 0; second < 6; second++) {
      model.stall(500);
      model.run(1000);
    }
    assert.ok(model.waiting.length > 6);

    model.hasDatagrams = true;
    model.run(1500);
    assert.ok(model.waiting.length <= 2, `${model.waiting.length} wait`);
  });

  test("a round trip that grows for good costs no more inputs than it must", () => {
    const model = new Model().perfect();
    fly(model);
    model.run(6000);
    const missed = model.tick - model.applied.length;
    model.latency += 200;
    model.run(6000);
    assert.ok(model.tick - model.applied.length - missed <= 5);
  });

  test("a hidden tab goes on by its states", () => {
    const model = new Model().perfect();
    fly(model);
    model.time.shortestTimer = 1000;
    model.run(10_000);
    assert.ok(model.applied.length > 0.9 * model.tick);
    assert.ok(model.waiting.length <= 2);
  });
});

describe("inputs", () => {
  test("their numbers go on from the room's, as after a reload", () => {
    const model = new Model().perfect();
    model.applied.length = 500;
    assert.ok(model.room.sendInput({ x: 7 }));
    assert.equal(model.sent.length, 0);
    model.run(1000);
    assert.equal(model.sent[0].first, 501);
    assert.deepEqual([model.room.state?.me?.x, model.room.pendingInputs], [7, 0]);

    model.applied.length = 600;
    model.run(200);
    model.room.sendInput({ x: 1 });
    assert.equal(model.sent.at(-1)?.first, 601);
  });

  test("a packet repeats those that are pending, and the connection doesn't", () => {
    const model = new Model().perfect();
    model.run(200);
    const send = (/** @type {number} */ bytes) => model.room.sendInput("x".repeat(bytes));
    [1, 1, 510, 510, 510, 1].forEach(send);
    assert.deepEqual(
      model.sent.map(({ via, first, count }) => `${via} ${first}+${count}`),
      ["packet 1+1", "packet 1+2", "packet 1+3", "packet 1+4", "connection 1+5", "connection 6+1"],
    );
  });

  test("a lone one that is lost is sent again, until it is applied", () => {
    const model = new Model().perfect();
    model.run(200);
    model.stall(500);
    model.room.sendInput({ x: 1 });
    model.run(5000);
    assert.deepEqual([model.ship?.x, model.sent.length], [1, 3]);
  });

  test("128 may be pending, of 512 bytes each, and no message is too long", () => {
    const model = new Model().perfect();
    assert.throws(() => model.room.sendInput("é".repeat(256)), { reason: "too_large" });
    const results = Array.from({ length: 129 }, () => model.room.sendInput("x".repeat(510)));
    assert.deepEqual([results.lastIndexOf(true), results.at(-1)], [127, false]);
    model.run(8000);
    assert.equal(model.applied.length, 128);
    assert.ok(model.sent.every(({ bytes }) => bytes <= 16_384));
  });

  /** @type {Record<string, (model: Model, isOn: boolean) => void>} */
  const troubles = {
    "a pause": (model, paused) => {
      model.isRunning = !paused;
      model.push(104, { paused });
    },
    "a lost connection": (model, isLost) => {
      model.isOnline = !isLost;
      model.sendWhole();
    },
  };
  for (const [name, set] of Object.entries(troubles)) {
    test(`none is sampled during ${name}, and none is lost`, () => {
      const model = Object.assign(new Model().perfect(), { hasDatagrams: false });
      const prediction = fly(model);
      model.run(2000);
      set(model, true);
      const [x, messages] = [prediction.latest?.x, model.sent.length];
      model.run(5000);
      assert.equal(model.room.sendInput({}), false);
      assert.deepEqual([prediction.latest?.x, model.sent.length], [x, messages]);

      set(model, false);
      model.run(100);
      assert.ok(model.sent[messages].count > 1);
      model.run(3000);
      assertEachInputOnce(model);
      assert.ok(model.applied.length > 90 && model.waiting.length <= 1);
    });
  }

  test("they go on after the room has lost its last steps", () => {
    const model = new Model().perfect();
    fly(model);
    model.run(2000);
    model.applied.length -= 10;
    model.sendWhole();
    const before = model.applied.length;
    model.run(2000);
    assert.ok(model.applied.length > before + 30);
  });

  test("they end with stop, another prediction, or the seat, and a playback has none", () => {
    /** @type {((model: Model, first: { stop(): void }) => void)[]} */
    const ends = [
      (_, first) => first.stop(),
      (model) => fly(model, { input: () => undefined }),
      (model) => model.push(102, { reason: "finished" }),
    ];
    for (const end of ends) {
      const model = new Model().perfect();
      const first = fly(model);
      model.run(1000);
      end(model, first);
      const messages = model.sent.length;
      model.run(2000);
      assert.equal(model.sent.length, messages);
    }
    const playback = new Model({ playback: true });
    const prediction = fly(playback);
    playback.run(1000);
    assert.deepEqual([playback.sent, prediction.value], [[], playback.ship]);
  });
});

describe("an author's callbacks", () => {
  test("may change what they are given, and reuse what they give", () => {
    const model = new Model();
    const controls = { x: 0 };
    const prediction = fly(model, {
      input: () => Object.assign(controls, { x: model.tick % 3 }),
      step: (/** @type {any} */ ship, /** @type {any} */ input) => {
        ship.x += input.x;
        input.x = 99;
      },
    });
    assert.ok(model.run(5000, () => prediction.correction).every((one) => one === 0));
    assert.ok(Number(prediction.value?.x) > Number(model.room.state?.me?.x));
  });

  test("may select a bare number, which is smoothed", () => {
    const model = new Model().perfect();
    const prediction = model.room.predict({
      input: () => ({ x: 1 }),
      select: (state) => state.me?.x,
      step: (x, input) => x + input.x,
    });
    model.run(1000);
    assert.ok(stepsOf(model.run(1000, () => prediction.value)).every((x) => x > 0.15 && x < 0.25));
  });

  test("may select nothing, while the inputs go on", () => {
    const model = Object.assign(new Model().perfect(), { ship: undefined });
    const prediction = fly(model);
    model.run(1000);
    assert.equal(prediction.value, undefined);
    assertEachInputOnce(model);
    Object.assign(model, { ship: { x: 0, y: 400 } });
    assert.deepEqual(new Set(model.run(500, () => prediction.value?.y)), new Set([undefined, 400]));
  });

  for (const name of ["input", "select", "step"]) {
    test(`may throw in ${name}, which is reported once a second`, (t) => {
      const reports = t.mock.method(console, "error", () => {});
      const model = new Model().perfect();
      /** @type {Record<string, Function>} */
      const sound = {
        input: () => ({ x: 1 }),
        select: (/** @type {any} */ s) => s.me,
        step: model.step,
      };
      let isBroken = true;
      const prediction = fly(model, {
        [name]: (/** @type {unknown[]} */ ...given) =>
          isBroken ? assert.fail("a bug") : sound[name](...given),
      });
      model.run(1900);
      assert.equal(reports.mock.callCount(), 2);
      assert.deepEqual(prediction.latest, name === "select" ? undefined : model.room.state?.me);
      isBroken = false;
      model.run(1000);
      assert.ok(Number(prediction.latest?.x) > Number(model.room.state?.me?.x));
    });
  }

  test("a wrong option is named", () => {
    const model = new Model();
    assert.throws(() => fly(model, { step: undefined }), /needs the function step/);
    assert.throws(() => fly(model, { blend: ["x"] }), /no option blend/);
    assert.throws(() => fly(model, { blended: "x" }), /lists of field names/);
    assert.throws(() => fly(model, { snap: -1 }), /snap must be/);
    assert.throws(() => fly(new Model({ hertz: 0 })), /"game" doesn't tick/);
  });
});

describe("a push from the room", () => {
  /**
   * @param {number} y
   * @param {object} [options]
   */
  function framesAfterPushTo(y, options) {
    const model = new Model().perfect();
    const prediction = fly(model, options);
    model.run(1000);
    model.ship = { x: Number(model.ship?.x), y };
    return [...new Set(model.run(2000, () => Number(prediction.value?.y)))];
  }

  test("fades in if it is small, and snaps if it is large", () => {
    const small = framesAfterPushTo(5);
    assert.ok(stepsOf(small).every((step) => step > 0 && step < 0.5));
    assert.equal(small.at(-1), 5);
    assert.deepEqual(framesAfterPushTo(50), [0, 50]);
    assert.ok(framesAfterPushTo(50, { snap: 60 }).length > 20);
    assert.deepEqual(framesAfterPushTo(5, { snap: 4 }), [0, 5]);
  });

  test("turns an angle the short way", () => {
    const angles = framesAfterPushTo(350, { angles: ["y"], fullTurn: 360 }).slice(1);
    assert.ok(angles.length > 20 && angles.every((angle) => angle >= 350 && angle <= 360));
  });
});
