import { Peaks } from "./peaks.js";

/** A timer that is late makes up for this much of the time that it missed. */
const CATCH_UP_MILLIS = 100;
/** A small backlog shrinks by two thirds in about this time. */
const DRAIN_MILLIS = 200;

/**
 * Says when each input is due, so that the room's buffer is just deep enough for the jitter.
 *
 * A tick that finds no input deepens that buffer by itself, since all later inputs then wait a tick
 * longer. So this only ever slows down, and at most to half speed.
 */
export class Pacer {
  /** When the next input is due. */
  due = -Infinity;
  #period;
  #leads = new Peaks();
  #wasOnBaseline = false;
  /** The latest time at which the next input would still reach the room before its tick. */
  #deadline = -Infinity;

  /** @param {number} period a tick's milliseconds */
  constructor(period) {
    this.#period = period;
  }

  /**
   * A lead is how long before its tick an input must leave. It is measured between the room's clock
   * and this one, so it includes their difference.
   *
   * @param {import("./state-decoder.js").Update} update
   * @param {{ at: number }[]} pending the inputs that this state doesn't include
   * @param {number} now
   */
  onState({ tick, waiting, isWhole, isOnBaseline = false }, pending, now) {
    // The connection's stalls say nothing about the datagrams that follow it.
    if (isWhole || isOnBaseline !== this.#wasOnBaseline) {
      this.reset();
    }
    this.#wasOnBaseline = isOnBaseline;
    const nextTick = (tick + 1) * this.#period;
    // This input had not reached the room, so it needs at least until the next tick.
    const lead = nextTick - (pending[waiting]?.at ?? Math.max(this.due, now));
    this.#leads.add(lead, now);
    this.#deadline = nextTick + pending.length * this.#period - Math.max(lead, this.#leads.usual);
  }

  /** Call when the room's clock may have stood still. */
  reset() {
    this.#leads = new Peaks();
    this.#deadline = -Infinity;
  }

  /**
   * Gives the time of the input that is due, if one is, and moves on to the next.
   *
   * @param {number} now
   */
  take(now) {
    if (now < this.due) {
      return undefined;
    }
    const at = now - this.due > CATCH_UP_MILLIS ? now : this.due;
    const backlog = Math.max(0, this.#deadline - at);
    const delay = Math.min(this.#period, backlog * Math.min(1, this.#period / DRAIN_MILLIS));
    this.due = at + this.#period + delay;
    this.#deadline += this.#period;
    return at;
  }
}
