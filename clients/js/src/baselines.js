import { BitReader, check, sum } from "./bits.js";
import { varint } from "./bytes.js";
import { BINARY } from "./protocol.js";
import { StateReader } from "./state-reader.js";

/** @typedef {{ tick: number, state: import("./state-reader.js").Value }} Snapshot */

const MAX_STATES = 256;

/** A room's last state frame, which is its anchor, and the states that datagrams have built on it. */
export class Baselines {
  /** Which of the connection's state frames the anchor is. */
  count;
  #anchor;
  /** @type {Map<number, Snapshot>} By number, oldest first. */
  #states = new Map();
  #highest = -1;
  #owesAcknowledgement = false;

  /**
   * @param {number} count
   * @param {Snapshot} anchor
   */
  constructor(count, anchor) {
    this.count = count;
    this.#anchor = anchor;
  }

  /**
   * @param {number} number
   * @param {number} distance back to its baseline; 0 for the anchor
   * @param {Uint8Array} bits
   * @returns {Snapshot | undefined} nothing if it is no news, or its baseline is unknown
   */
  take(number, distance, bits) {
    this.#owesAcknowledgement ||= number === this.#highest;
    const baseline = distance === 0 ? this.#anchor : this.#states.get(number - distance);
    if (!baseline || number <= this.#highest) {
      return undefined;
    }
    const input = new BitReader(bits);
    const tick = sum(baseline.tick, input.signed());
    const state = new StateReader(input, { texts: [], shapes: [] }).change(baseline.state, 0);
    input.checkEnd();
    if (distance > 0) {
      this.#forgetBefore(number - distance);
    }
    check(this.#states.size < MAX_STATES, "a room has over 256 states to keep");
    this.#states.set(number, { tick, state });
    this.#highest = number;
    this.#owesAcknowledgement = true;
    return { tick, state };
  }

  /** The acknowledgement that is due, if one is. It is given once. */
  acknowledge() {
    if (!this.#owesAcknowledgement) {
      return undefined;
    }
    this.#owesAcknowledgement = false;
    return Uint8Array.of(BINARY.acknowledgement, ...varint(this.count), ...varint(this.#highest));
  }

  /** @param {number} oldest */
  #forgetBefore(oldest) {
    for (const number of this.#states.keys()) {
      if (number >= oldest) {
        return;
      }
      this.#states.delete(number);
    }
  }
}
