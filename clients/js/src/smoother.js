/** @import { Blending } from "./blending.js" */

/**
 * One blended number. It is drawn as its target plus what is left of the two offsets.
 *
 * @typedef {object} Track
 * @property {number} target
 * @property {number} glide from the last input; it runs out evenly until the next
 * @property {number} error from corrections; it fades
 */

/** An error shrinks by about two thirds in this time. */
const FADE_MILLIS = 100;
/** An error is gone this long after the last correction. */
const SETTLE_MILLIS = 10 * FADE_MILLIS;
/** By default, a correction snaps if it would take longer than this to travel. */
const SNAP_MILLIS = 500;

/** Turns a predicted value, which jumps at each input and correction, into one for each frame. */
export class Smoother {
  /** @type {any} The latest prediction. */
  target;
  /** How far the last correction moved it, in the number that moved most. Angles don't count. */
  correction = 0;
  /** @type {Map<string, Track>} By path. */
  #tracks = new Map();
  #changedAt = 0;
  #glideEnds = 0;
  #settledAt = 0;
  #longestStep = 0;
  #blending;
  #snap;
  #snapSteps;

  /**
   * @param {Blending} blending
   * @param {number | undefined} snap
   * @param {number} period a tick's milliseconds
   */
  constructor(blending, snap, period) {
    this.#blending = blending;
    this.#snap = snap;
    this.#snapSteps = Math.max(2, SNAP_MILLIS / period);
  }

  /**
   * Glides to the value that an input has given.
   *
   * @param {unknown} value
   * @param {number} now
   * @param {number} until when it should be there
   */
  step(value, now, until) {
    const distance = this.#retarget(value, now, "glide");
    this.#glideEnds = until;
    this.#longestStep = Math.max(this.#longestStep, distance);
    if (distance > (this.#snap ?? Infinity)) {
      this.#jump();
    }
  }

  /**
   * Fades to the value that a state has given.
   *
   * @param {unknown} value
   * @param {number} now
   */
  correct(value, now) {
    // What the room keeps pushing along has a speed too, even if no input has ever moved it.
    const speed = Math.max(this.#longestStep, this.correction);
    this.correction = this.#retarget(value, now, "error");
    if (this.correction > (this.#snap ?? speed * this.#snapSteps)) {
      this.#jump();
    }
  }

  /** @param {number} now */
  at(now) {
    const [gliding, fading] = this.#sharesLeft(now);
    return this.#blending.map(this.target, (number, path) => {
      const { glide = 0, error = 0 } = this.#tracks.get(path) ?? {};
      return number + glide * gliding + error * fading;
    });
  }

  /**
   * Moves the target and leaves the picture where it is. Gives the distance.
   *
   * @param {unknown} value
   * @param {number} now
   * @param {"glide" | "error"} offset the one that takes up the difference
   */
  #retarget(value, now, offset) {
    const [gliding, fading] = this.#sharesLeft(now);
    const old = this.#tracks;
    let distance = 0;
    this.#tracks = new Map();
    this.#blending.map(value, (target, path, mode) => {
      const { target: before = target, glide = 0, error = 0 } = old.get(path) ?? {};
      const track = { target, glide: glide * gliding, error: error * fading };
      const back = this.#blending.difference(target, before, mode);
      track[offset] += back;
      this.#tracks.set(path, track);
      distance = mode === "angle" ? distance : Math.max(distance, Math.abs(back));
      if (offset === "error" && back !== 0) {
        this.#settledAt = now + SETTLE_MILLIS;
      }
      return target;
    });
    this.target = value;
    this.#changedAt = now;
    return distance;
  }

  /**
   * The shares of the glides and of the errors that are left since the last change.
   *
   * @param {number} now
   */
  #sharesLeft(now) {
    return [
      now < this.#glideEnds ? (this.#glideEnds - now) / (this.#glideEnds - this.#changedAt) : 0,
      now < this.#settledAt ? Math.exp((this.#changedAt - now) / FADE_MILLIS) : 0,
    ];
  }

  #jump() {
    this.#tracks.forEach((track) => (track.glide = track.error = 0));
  }
}
