import assert from "node:assert/strict";
import { test } from "node:test";
import { changed, watchEntities } from "../src/entities.js";
import { scripted } from "./support/scripted.js";

/** @param {import("node:test").TestContext} t */
async function scene(t) {
  const { room, say } = await scripted(t);
  /** @type {string[]} */
  const events = [];
  /** @type {(action: number, data: object) => Promise<string[]>} */
  const push = async (action, data) => {
    await say({ type: 1002, action, room: "42", data: { tick: 1, ...data } });
    return events.splice(0);
  };
  return {
    room,
    events,
    /** Gives the events that follow. @param {unknown} state */
    show: (state) => push(100, { state }),
    /** @param {object[]} patch */
    patch: (patch) => push(101, { patch }),
    /** @param {string} path */
    watch(path) {
      room.onRemove(path, ({ x }, key) => events.push(`-${key}=${x}`));
      room.onAdd(path, ({ x }, key) => events.push(`+${key}=${x}`));
      room.onChange(path, ({ x }, key, old) => events.push(`${key}:${old.x}>${x}`));
      return events.splice(0);
    },
  };
}

test("a map's entities are heard from the start, and only when they differ", async (t) => {
  const { show, patch, watch } = await scene(t);
  await show({ things: { a: { x: 1 }, b: { x: 2 }, c: { x: 3, tags: [] } } });
  assert.deepEqual(watch("things"), ["+a=1", "+b=2", "+c=3"]);
  assert.deepEqual(await show({ things: { c: { tags: [], x: 3 }, b: { x: 2 }, a: { x: 1 } } }), []);
  assert.deepEqual(
    await show({ things: { d: { x: 4 }, b: { x: 5 }, c: { x: 3, tags: {} }, e: null } }),
    ["-a=1", "+d=4", "b:2>5", "c:3>3"],
  );
  assert.deepEqual(await patch([{ op: "replace", path: "/things/c/x", value: 6 }]), ["c:3>6"]);
  assert.deepEqual(await show(null), ["-d=4", "-b=5", "-c=6"]);
});

test("a list's entities are known by their ids, or else their indexes", async (t) => {
  const { room, show, watch } = await scene(t);
  const [seven, b, pair] = [
    { id: 7, x: 1 },
    { id: "b", x: 2 },
    { id: { n: 1 }, x: 3 },
  ];
  watch("");
  assert.deepEqual(await show([seven, b, pair]), ["+7=1", "+b=2", '+{"n":1}=3']);
  assert.deepEqual(await show([pair, { id: 7, x: 4 }, null, { x: 5 }]), ["-b=2", "+3=5", "7:1>4"]);
  /** @type {unknown[]} */
  const keys = [];
  room.onAdd("", (_, key) => keys.push(key));
  assert.deepEqual(keys, ['{"n":1}', 7, 3]);
});

test("a path is names with dots, or a pointer", async (t) => {
  const { show, watch } = await scene(t);
  const [one, two, three, four] = [1, 2, 3, 4].map((x) => ({ k: { x } }));
  await show({ a: { b: one }, "a.b": two, list: [three], "c/d": four });
  const heard = ["a.b", "/a.b", "list.0", "c/d", "/c~1d", "a.none.b"].flatMap(watch);
  assert.deepEqual(heard, ["+k=1", "+k=2", "+k=3", "+k=4", "+k=4"]);
});

test("a listener may subscribe and unsubscribe as it hears, and the state is heard last", async (t) => {
  const { room, events, show } = await scene(t);
  room.onState(() => events.push("state"));
  const unsubscribe = room.onAdd("", (_, key) => {
    events.push(`outer ${key}`);
    room.onAdd("", (_, inner) => events.push(`inner ${inner}`));
    unsubscribe();
  });
  assert.deepEqual(await show({ a: 1, b: 2 }), ["outer a", "inner a", "inner b", "state"]);
});

test("a listener that throws still hears the other entities", async (t) => {
  const { room, events, show } = await scene(t);
  await show({ a: 1, b: 2 });
  const reports = t.mock.method(globalThis, "queueMicrotask", () => {});
  room.onAdd("", (_, key) => {
    events.push(key);
    throw new Error("on purpose");
  });
  reports.mock.restore();
  assert.deepEqual([events, reports.mock.callCount()], [["a", "b"], 2]);
});

test("nothing is read of a collection or an entity that two states share", () => {
  let reads = 0;
  /** @param {object} target */
  const counted = (target) => new Proxy(target, { ownKeys: () => (reads++, Object.keys(target)) });
  const still = counted({ x: 1 });
  const things = counted({ still, moving: { x: 1 } });
  const differences = watchEntities("things", changed);
  differences({ things });
  reads = 0;
  assert.deepEqual([...differences({ things, clock: 2 })], []);
  assert.equal([...differences({ things: { still, moving: { x: 2 } } })].length, 1);
  assert.equal(reads, 0);
});
