// The arena's FlightTest checks the room's rules against the same file, so the two agree.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { flightOf, fly } from "../../../examples/arena/src/main/resources/web/flight.js";

const LEGS = new URL("../../../examples/arena/src/test/resources/flight.json", import.meta.url);

/**
 * @param {(number: number) => number} round what each leg's start goes through
 * @param {number} tolerance
 */
function assertAgreement(round, tolerance) {
  /** @type {any} */
  let start = flightOf({ name: "Ann", score: 0, x: 100, y: 100, mode: "READY" });
  for (const { stun, ticks, input, then } of JSON.parse(readFileSync(LEGS, "utf8"))) {
    let flight = stun ? { ...start, stunTicks: 20, dashTicks: 0 } : start;
    for (let tick = 0; tick < ticks; tick++) {
      flight = fly(flight, input);
    }
    start = {};
    for (const [name, value] of Object.entries(then)) {
      assert.ok(Math.abs(flight[name] - value) < tolerance, `${name}: ${flight[name]}, ${value}`);
      start[name] = round(value);
    }
  }
}

test("the arena's page flies a ship as its room does", () => {
  assertAgreement((number) => number, 1e-4);
});

test("the view's precision costs that flight under a tenth of a unit", () => {
  assertAgreement((number) => Math.round(number * 100) / 100, 0.1);
});
