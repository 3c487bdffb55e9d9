import { HERTZ } from "./view.js";

/** @import { View } from "./view.js" */

/** Drawing this many ticks in the past leaves a state on each side, even if one comes late. */
const DELAY = 2;
const KEPT = 10;

/** Turns states that come unevenly, 20 a second, into one for each frame of the screen. */
export class Playback {
  /** How fast the match's time passes: 0 while a playback is paused. */
  speed = 1;
  /** @type {{ view: View, tick: number }[]} */
  #states = [];
  #lastArrival = 0;
  #lastFrame = 0;
  /** In ticks, with a fraction. */
  #clock = 0;

  /** The network's jitter is more ticks in a fast playback, and no fewer in a slow one. */
  get #stride() {
    return Math.max(1, this.speed);
  }

  /**
   * @param {View} view
   * @param {number} tick
   * @param {number} now in milliseconds
   */
  add(view, tick, now) {
    this.#states = [...this.#states.filter((state) => state.tick < tick), { view, tick }].slice(
      -KEPT * Math.ceil(this.#stride),
    );
    this.#lastArrival = now;
  }

  /**
   * @param {number} now in milliseconds
   * @returns {View | undefined}
   */
  at(now) {
    const newest = this.#states.at(-1);
    if (!newest || this.speed === 0) {
      return newest?.view;
    }
    const elapsed = ticksIn(now - this.#lastFrame);
    this.#lastFrame = now;
    this.#clock += elapsed * this.speed;
    // Easing toward the server's time evens out the network's jitter.
    const serverTime = newest.tick + ticksIn(now - this.#lastArrival) * this.speed;
    const drift = serverTime - DELAY * this.#stride - this.#clock;
    this.#clock +=
      Math.abs(drift) > (KEPT / 2) * this.#stride ? drift : drift * Math.min(1, elapsed / 10);

    const next = this.#states.findIndex((state) => state.tick > this.#clock);
    if (next <= 0) {
      return (this.#states[next] ?? newest).view;
    }
    // A tick in which nothing changed sends no state, so all the movement is in a gap's last tick.
    const { view, tick } = this.#states[next];
    return blend(this.#states[next - 1].view, view, Math.max(0, this.#clock - tick + 1));
  }
}

/** @param {number} millis */
function ticksIn(millis) {
  return (millis * HERTZ) / 1000;
}

/**
 * @param {View} from
 * @param {View} to
 * @param {number} share
 * @returns {View}
 */
function blend(from, to, share) {
  const ships = Object.entries(from.ships).map(([slot, ship]) => {
    const later = to.ships[slot];
    const { x, y } = later && later.player === ship.player ? later : ship;
    return [slot, { ...ship, x: ship.x + (x - ship.x) * share, y: ship.y + (y - ship.y) * share }];
  });
  return { ...from, ships: Object.fromEntries(ships) };
}
