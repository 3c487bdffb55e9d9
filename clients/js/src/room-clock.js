import { Peaks } from "./peaks.js";

/** The quickest state of this long tells where the room's clock is. */
const QUICKEST_MILLIS = 1000;
/** The server believes no more delay than two sync intervals and this. */
const MAX_EXTRA_DELAY_MILLIS = 100;
/** A longer gap between states is a room with no news, and not loss. */
const MAX_LOST_SYNCS = 3;
/** The clock closes a small drift by two thirds in about this time. */
const SLEW_MILLIS = 500;
const MAX_SLEW = 0.1;
/** A clock that is behind by more than this and a sync interval jumps ahead. */
const JUMP_MILLIS = 500;

/**
 * Says which tick to draw. It follows the room's clock, just so far behind that the next state has
 * usually come. It may run past the newest state, but never goes back before a tick that was drawn.
 */
export class RoomClock {
  #syncEvery;
  #period;
  /** @type {{ at: number, offset: number }[]} Arrival less the tick's time; the lowest first. */
  #offsets = [];
  /** How long after a state's time the next one came, beyond the quickest's travel. */
  #waits = new Peaks();
  #newest = -Infinity;
  #tick = -Infinity;
  #readAt = 0;

  /**
   * @param {number} period a tick's milliseconds
   * @param {number} syncEvery
   */
  constructor(period, syncEvery) {
    this.#period = period;
    this.#syncEvery = syncEvery;
  }

  /** How far it aims to stay behind the quickest states, in milliseconds. */
  get delay() {
    const interval = this.#syncEvery * this.#period;
    const wanted = (this.#waits.usual ?? interval) + interval / 2;
    return Math.min(wanted, 2 * interval + MAX_EXTRA_DELAY_MILLIS);
  }

  /**
   * Call when the room's clock may have stood still, or has changed its speed.
   *
   * @param {number} period
   * @param {number} now
   */
  resync(period, now) {
    this.at(now);
    this.#offsets = [];
    if (period !== this.#period) {
      this.#period = period;
      this.#waits = new Peaks();
    }
  }

  /**
   * Notes a state's arrival, and gives the tick that the picture had reached.
   *
   * @param {number} tick
   * @param {number} now
   */
  onState(tick, now) {
    const offset = now - tick * this.#period;
    this.#offsets = this.#offsets.filter(
      (earlier) => earlier.offset < offset && now - earlier.at < QUICKEST_MILLIS,
    );
    this.#offsets.push({ at: now, offset });
    const gap = tick - this.#newest;
    const ticks = gap <= MAX_LOST_SYNCS * this.#syncEvery ? gap : 0;
    const interval = Math.max(ticks, this.#syncEvery) * this.#period;
    this.#waits.add(offset - this.#offsets[0].offset + interval, now);
    const reached = this.at(now);
    this.#newest = tick;
    return reached;
  }

  /** @param {number} now */
  at(now) {
    const elapsed = now - this.#readAt;
    this.#readAt = now;
    this.#tick += elapsed / this.#period;
    if (this.#offsets.length === 0) {
      return this.#tick;
    }
    const target = (now - this.#offsets[0].offset - this.delay) / this.#period;
    const drift = (target - this.#tick) * this.#period;
    if (drift > JUMP_MILLIS + this.#syncEvery * this.#period) {
      this.#tick = target;
    } else if (drift < 0 && this.#tick > this.#newest) {
      // The picture stands at the newest state, so nobody sees the clock go back that far.
      this.#tick = Math.max(target, this.#newest);
    } else {
      const slew = Math.min(MAX_SLEW, Math.abs(drift) / SLEW_MILLIS) * elapsed;
      this.#tick += (Math.sign(drift) * Math.min(slew, Math.abs(drift))) / this.#period;
    }
    return this.#tick;
  }
}
