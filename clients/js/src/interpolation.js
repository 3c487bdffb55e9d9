import { Blending } from "./blending.js";
import { RoomClock } from "./room-clock.js";

/**
 * @typedef {object} Frame
 * @property {number} tick
 * @property {any} state
 * @property {number} start the tick at which the picture begins to move toward this state
 */

const MAX_FRAMES = 256;

/**
 * Turns states that come unevenly into one for each frame of the screen, a little in the past.
 *
 * @template [State=any]
 */
export class Interpolation {
  /** @type {Frame[]} Oldest first. */
  #frames = [];
  #seat;
  #inputs;
  #time;
  #blending;
  #clock;
  #subscriptions;
  #pace;

  /**
   * Only a Room makes these.
   *
   * @param {import("./room.js").Seat} seat
   * @param {import("./inputs.js").Inputs} inputs
   * @param {import("./time.js").Time} time
   * @param {import("./blending.js").BlendOptions} options
   */
  constructor(seat, inputs, time, options) {
    this.#seat = seat;
    this.#inputs = inputs;
    this.#time = time;
    this.#blending = new Blending(options);
    this.#clock = new RoomClock(this.#period, seat.syncEvery);
    this.#pace = this.#paceNow;
    this.#subscriptions = [
      seat.listeners.add("update", this.#onState.bind(this)),
      seat.listeners.add("paused", () => this.#onPace()),
      seat.listeners.add("position", () => this.#onPace()),
    ];
    if (seat.state !== undefined) {
      this.#frames.push({ tick: seat.tick, state: seat.state, start: seat.tick });
    }
  }

  /**
   * The whole state to draw now, once one has come. Change nothing in it. The next inputs tell the
   * room that this is what the player saw.
   *
   * @returns {State | undefined}
   */
  get value() {
    const { earlier, later, fraction, tick } = this.#locate();
    if (!earlier) {
      return undefined;
    }
    this.#inputs.noteDrawn(tick);
    return fraction > 0
      ? this.#blending.between(earlier.state, later.state, fraction)
      : earlier.state;
  }

  /** The tick of that value, with a fraction. Only a seek, or a room that lost steps, lowers it. */
  get tick() {
    return this.#locate().tick;
  }

  /** How far the picture aims to stay behind the newest states, in milliseconds. */
  get delay() {
    return this.#clock.delay;
  }

  /** Takes no more states. */
  stop() {
    this.#subscriptions.forEach((unsubscribe) => unsubscribe());
  }

  get #period() {
    return 1000 / (this.#seat.tickHertz * (this.#seat.position?.speed ?? 1));
  }

  /** How fast the room's time passes. */
  get #paceNow() {
    const { paused, position } = this.#seat;
    return paused || position?.paused ? 0 : (position?.speed ?? 1);
  }

  #onPace() {
    if (this.#pace !== this.#paceNow) {
      this.#pace = this.#paceNow;
      this.#clock.resync(this.#period, this.#time.now());
    }
  }

  /** @param {import("./state-decoder.js").Update} update */
  #onState({ tick, state, isWhole }) {
    const now = this.#time.now();
    const { playback, syncEvery } = this.#seat;
    if (tick < (this.#frames.at(-1)?.tick ?? 0) || (isWhole && playback)) {
      this.#frames = [];
      this.#clock = new RoomClock(this.#period, syncEvery);
    } else if (isWhole) {
      this.#clock.resync(this.#period, now);
    }
    const reached = this.#clock.onState(tick, now);
    const last = this.#frames.at(-1);
    if (last?.tick === tick) {
      last.state = state;
      return;
    }
    // A picture that has stood still, for loss or for lack of news, moves on from where it is.
    const start = Math.max(last?.tick ?? tick, Math.min(reached, tick - syncEvery));
    this.#frames.push({ tick, state, start });
    this.#forgetBefore(reached);
  }

  /** @param {number} tick */
  #forgetBefore(tick) {
    while (this.#frames.length > MAX_FRAMES || this.#frames[1]?.tick <= tick) {
      this.#frames.shift();
    }
  }

  #locate() {
    const clock = this.#clock.at(this.#time.now());
    this.#forgetBefore(clock);
    const [earlier, later] = this.#frames;
    if (!later || clock <= later.start) {
      return { earlier, later, fraction: 0, tick: earlier?.tick ?? 0 };
    }
    const fraction = (clock - later.start) / (later.tick - later.start);
    return {
      earlier,
      later,
      fraction,
      tick: earlier.tick + fraction * (later.tick - earlier.tick),
    };
  }
}
