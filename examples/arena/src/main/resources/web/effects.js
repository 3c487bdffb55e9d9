import { colourOf } from "./view.js";

/** @import { Point, View } from "./view.js" */

/** @typedef {Point & { born: number }} Mark */
/** @typedef {Mark & { colour: string, size: number }} Burst */
/** @typedef {{ heading: number, trail: Mark[] }} Wake */

export const BURST_MILLIS = 500;
export const TRAIL_MILLIS = 450;

/** What the state doesn't say, worked out from how it changes: headings, trails and bursts. */
export class Effects {
  /** @type {Map<string, Wake>} */
  wakes = new Map();
  /** @type {Burst[]} */
  bursts = [];
  /** @type {Map<string, number>} */
  gemBirths = new Map();
  /** @type {View | undefined} */
  #before;

  /**
   * @param {View} view
   * @param {number} now
   */
  follow(view, now) {
    this.bursts = this.bursts.filter((burst) => now - burst.born < BURST_MILLIS);
    this.gemBirths = new Map(
      Object.keys(view.gems).map((id) => [id, this.gemBirths.get(id) ?? now]),
    );
    for (const [slot, ship] of Object.entries(view.ships)) {
      const before = this.#before?.ships[slot];
      const wake = before && before.player === ship.player ? this.wakes.get(slot) : undefined;
      this.wakes.set(slot, extend(wake ?? { heading: -Math.PI / 2, trail: [] }, ship, now));
      const mark = { x: ship.x, y: ship.y, born: now };
      if (before && ship.mode === "STUNNED" && before.mode !== "STUNNED") {
        this.bursts.push({ ...mark, colour: "#fff", size: 130 });
      } else if (before && ship.score > before.score) {
        this.bursts.push({ ...mark, colour: colourOf(slot), size: 55 });
      }
    }
    this.#before = view;
  }
}

/**
 * @param {Wake} wake
 * @param {Point} to
 * @param {number} now
 * @returns {Wake}
 */
function extend({ heading, trail }, { x, y }, now) {
  const from = trail.at(-1);
  if (from && Math.hypot(x - from.x, y - from.y) > 0.5) {
    const turn = Math.atan2(y - from.y, x - from.x) - heading;
    heading += Math.atan2(Math.sin(turn), Math.cos(turn)) * Math.min(1, (now - from.born) / 70);
  }
  const recent = trail.filter((mark) => now - mark.born < TRAIL_MILLIS);
  return { heading, trail: [...recent, { x, y, born: now }] };
}
