import { Blending } from "./blending.js";
import { parse } from "./json.js";
import { Pacer } from "./pacer.js";
import { Smoother } from "./smoother.js";

/**
 * The player's part of a game's rules. Values and inputs are plain data.
 *
 * @template State, Value, Input
 * @typedef {object} Rules
 * @property {() => Input | undefined | null} input reads the controls, once a tick. If it gives
 *   nothing, that tick has no input.
 * @property {(state: State) => Value | undefined | null} select finds what the inputs move
 * @property {(value: Value, input: Input) => Value | void} step does what the room's `onInput` does.
 *   It may change `value` or return a new one. It runs many times for each input.
 * @property {number} [snap] a jump longer than this isn't smoothed. By default that goes for a
 *   correction that would take over half a second at the value's top speed.
 */

/** Sampling stops when the pending inputs are worth this much more than a round trip. */
const MAX_AHEAD_MILLIS = 500;
/** Inputs that come faster share a message, to stay under the server's limit on messages. */
const MIN_SEND_MILLIS = 15;
/** A glide lasts this long past the next input's time, so that a late timer doesn't stop it. */
const TIMER_SLACK_MILLIS = 5;

/**
 * Sends one input a tick, and shows its effect before the room has answered.
 *
 * @template [Value=any]
 */
export class Prediction {
  #seat;
  #inputs;
  #time;
  #rules;
  #period;
  #pacer;
  #smoother;
  #subscriptions;
  #cancelTimer = () => {};
  #isStopped = false;
  /** @type {Map<string, number>} When each callback last had a failure reported. */
  #reportedAt = new Map();

  /**
   * Only a Room makes these.
   *
   * @param {import("./room.js").Seat} seat
   * @param {import("./inputs.js").Inputs} inputs
   * @param {import("./time.js").Time} time
   * @param {Rules<any, Value, any> & import("./blending.js").BlendOptions} options
   */
  constructor(seat, inputs, time, { input, select, step, snap, ...blend }) {
    this.#rules = { input, select, step };
    for (const [name, callback] of Object.entries(this.#rules)) {
      if (typeof callback !== "function") {
        throw new TypeError(`predict needs the function ${name}.`);
      }
    }
    if (snap !== undefined && !(snap >= 0)) {
      throw new RangeError(`snap must be a distance, not ${snap}.`);
    }
    this.#seat = seat;
    this.#inputs = inputs;
    this.#time = time;
    this.#period = 1000 / seat.tickHertz;
    this.#pacer = new Pacer(this.#period);
    this.#smoother = new Smoother(new Blending(blend), snap, this.#period);
    this.#subscriptions = [
      seat.listeners.add("update", this.#onState.bind(this)),
      seat.listeners.add("paused", () => this.#pacer.reset()),
      seat.listeners.add("closed", () => this.stop()),
    ];
    this.#replay();
    // Not at once, since `input` may use the variable that this prediction is assigned to.
    if (!seat.closed) {
      this.#cancelTimer = time.after(0, () => this.#sample());
    }
  }

  /**
   * What to draw now: it moves evenly between ticks, and corrections fade in. It is undefined while
   * `select` finds nothing.
   *
   * @returns {Value | undefined}
   */
  get value() {
    return this.#smoother.at(this.#time.now());
  }

  /**
   * The value after the last input, with no smoothing. Don't change it.
   *
   * @returns {Value | undefined}
   */
  get latest() {
    return this.#smoother.target;
  }

  /** How far the last state moved the prediction. It stays 0 while `step` agrees with the room. */
  get correction() {
    return this.#smoother.correction;
  }

  /** Sends no more inputs. The end of the seat does this too. */
  stop() {
    this.#isStopped = true;
    this.#cancelTimer();
    this.#subscriptions.forEach((unsubscribe) => unsubscribe());
  }

  /** @param {import("./state-decoder.js").Update} update */
  #onState(update) {
    const now = this.#time.now();
    this.#pacer.onState(update, this.#inputs.pending, now);
    this.#replay();
    // A hidden tab's timers are slow, but its states still come on time.
    if (now - this.#pacer.due > Math.max(this.#period, 2 * MIN_SEND_MILLIS)) {
      this.#sample();
    }
  }

  #replay() {
    const { state } = this.#seat;
    const { select } = this.#rules;
    const known = state === undefined ? state : this.#attempt("select", () => select(state));
    this.#smoother.correct(this.#after(known ?? undefined, this.#inputs.pending), this.#time.now());
  }

  #sample() {
    this.#cancelTimer();
    const now = this.#time.now();
    const added = [];
    for (let at; (at = this.#pacer.take(now)) !== undefined;) {
      const pending = this.#mayGoOn() && this.#attempt("input", () => this.#read(at));
      if (pending) {
        added.push(pending);
      }
    }
    const wait = Math.max(MIN_SEND_MILLIS, this.#pacer.due - now);
    if (added.length > 0) {
      this.#inputs.send();
      this.#smoother.step(this.#after(this.latest, added), now, now + wait + TIMER_SLACK_MILLIS);
    }
    if (!this.#isStopped) {
      this.#cancelTimer = this.#time.after(wait, () => this.#sample());
    }
  }

  #mayGoOn() {
    const { pending, hasRoom, roundTrip } = this.#inputs;
    const { state, syncEvery } = this.#seat;
    const ahead = (pending.length - syncEvery) * this.#period - roundTrip;
    return !this.#isStopped && state !== undefined && hasRoom && ahead <= MAX_AHEAD_MILLIS;
  }

  /** @param {number} at */
  #read(at) {
    const input = this.#rules.input() ?? undefined;
    return input === undefined ? undefined : this.#inputs.add(input, at);
  }

  /**
   * `step` gets copies, so it can't change a state or an input that will be replayed.
   *
   * @param {Value | undefined} start
   * @param {{ json: string }[]} inputs
   */
  #after(start, inputs) {
    const { step } = this.#rules;
    /** @param {Value} copy */
    const run = (copy) =>
      inputs.reduce((value, { json }) => step(value, parse(json)) ?? value, copy);
    return start === undefined
      ? undefined
      : (this.#attempt("step", () => run(structuredClone(start))) ?? start);
  }

  /**
   * A callback that throws costs only its own result. It is reported at most once a second.
   *
   * @template T
   * @param {string} name
   * @param {() => T} callback
   */
  #attempt(name, callback) {
    try {
      return callback();
    } catch (failure) {
      const now = this.#time.now();
      if (now - (this.#reportedAt.get(name) ?? -Infinity) >= 1000) {
        this.#reportedAt.set(name, now);
        (globalThis.reportError ?? console.error)(failure);
      }
      return undefined;
    }
  }
}
