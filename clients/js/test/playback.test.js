import assert from "node:assert/strict";
import { test } from "node:test";
import { Playback } from "../../../examples/arena/src/main/resources/web/playback.js";

test("the arena's ships move evenly on screen, though their states come unevenly", () => {
  const playback = new Playback();
  const lateness = [0, 35, 10, 45, 0, 20, 40];
  /** @type {number[]} */
  const positions = [];
  for (let now = 0, tick = 0; now < 5000; now += 10) {
    for (; tick * 50 + lateness[tick % lateness.length] <= now; tick++) {
      const ship = {
        name: "Ann",
        score: 0,
        x: tick * 10,
        y: 0,
        mode: /** @type {const} */ ("READY"),
      };
      playback.add({ secondsLeft: 9, ships: { 0: ship }, gems: {} }, tick, now);
    }
    positions.push(playback.at(now)?.ships[0].x ?? NaN);
  }
  for (let frame = 100; frame < positions.length; frame++) {
    const step = positions[frame] - positions[frame - 1];
    assert.ok(Math.abs(step - 2) < 0.2, `frame ${frame} moved ${step}, and not about 2`);
  }
});
