import { colourOf } from "./view.js";

/** @import { Point, View } from "./view.js" */

/** @typedef {Point & { born: number }} Mark */
/** @typedef {Mark & { colour: string, size: number }} Burst */
/** @typedef {Mark & { colour: string, angle: number }} Beam */
/** @typedef {{ heading: number, trail: Mark[] }} Wake */

export const BEAM_MILLIS = 300;
export const BURST_MILLIS = 500;
export const TRAIL_MILLIS = 450;

/** What the state doesn't say, worked out from how it changes: headings, trails, beams and bursts. */
export class Effects {
  /** @type {Map<string, Wake>} */
  wakes = new Map();
  /** @type {Beam[]} */
  beams = [];
  /** @type {Burst[]} */
  bursts = [];
  /** @type {Map<string, number>} */
  gemBirths = new Map();
  /** @type {View | undefined} */
  #before;
  /** @type {string | undefined} The slot whose beams don't wait for the state. */
  #flashed;

  /**
   * Shows the player's own shot at once.
   *
   * @param {string} slot
   * @param {Point} from
   * @param {Point} target
   * @param {number} now
   */
  flash(slot, from, target, now) {
    this.#flashed = slot;
    const angle = angleBetween(from, target);
    this.beams.push({ x: from.x, y: from.y, born: now, colour: colourOf(slot), angle });
  }

  /**
   * @param {View} view
   * @param {number} now
   */
  follow(view, now) {
    this.beams = this.beams.filter((beam) => now - beam.born < BEAM_MILLIS);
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
      if (wake && ship.shot && ship.shot.number !== before?.shot?.number) {
        const victims = ship.shot.hits.flatMap((hit) => view.ships[hit] ?? []);
        victims.forEach(({ x, y }) =>
          this.bursts.push({ x, y, born: now, colour: colourOf(slot), size: 90 }),
        );
        if (slot !== this.#flashed) {
          // The shooter saw the victim a moment ago, so the beam is turned to where it is now.
          const angle = victims[0] ? angleBetween(ship, victims[0]) : ship.shot.angle;
          this.beams.push({ ...mark, colour: colourOf(slot), angle });
        }
      }
    }
    this.#before = view;
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function angleBetween(from, to) {
  return Math.atan2(to.y - from.y, to.x - from.x);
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
    const turn = angleBetween(from, { x, y }) - heading;
    heading += Math.atan2(Math.sin(turn), Math.cos(turn)) * Math.min(1, (now - from.born) / 70);
  }
  const recent = trail.filter((mark) => now - mark.born < TRAIL_MILLIS);
  return { heading, trail: [...recent, { x, y, born: now }] };
}
