import assert from "node:assert/strict";
import { test } from "node:test";
import { parse, stringify } from "../src/json.js";

test("only a whole number that would be rounded becomes a bigint", () => {
  const text = String.raw`{"__proto__":-9007199254740993,"list":[9007199254740991,9007199254740992,
    1.2345678901234567890,12345678901234567890e3,"9007199254740993","\":9007199254740993\\"]}`;
  assert.deepEqual(Object.entries(parse(text)), [
    ["__proto__", -9007199254740993n],
    [
      "list",
      [
        9007199254740991,
        9007199254740992n,
        1.2345678901234567,
        1.2345678901234568e22,
        "9007199254740993",
        '":9007199254740993\\',
      ],
    ],
  ]);
});

test("a bigint is written exactly", () => {
  assert.equal(
    stringify({ a: [-(2n ** 63n), 1n], b: "1" }),
    '{"a":[-9223372036854775808,1],"b":"1"}',
  );
});

test("what JSON can't hold is refused", () => {
  const cycle = {};
  cycle.self = cycle;
  for (const bad of [NaN, -Infinity, new Map([[1, 2]]), new Set([1]), { "\ud83d": 1 }, cycle]) {
    assert.throws(() => stringify({ bad }), { code: 400, reason: "bad_data" });
  }
});
