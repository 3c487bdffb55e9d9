import { concat } from "./bytes.js";

const HEADER_BYTES = 5;
const MAX_FRAGMENTS = 16;
const MAX_MESSAGES = 4;

/** Puts together the messages that are too long for one packet. */
export class Fragments {
  /** @type {Map<number, (Uint8Array | undefined)[]>} By the message's name, oldest first. */
  #parts = new Map();

  /**
   * Gives the message that this fragment completes, if any. It drops a malformed fragment.
   *
   * @param {Uint8Array} fragment
   */
  add(fragment) {
    const [, high, low, index, count] = fragment;
    const name = high * 256 + low;
    if (fragment.length <= HEADER_BYTES || index >= count || count > MAX_FRAGMENTS) {
      return undefined;
    }
    const parts = this.#parts.get(name) ?? Array(count).fill(undefined);
    if (parts.length !== count || parts[index]) {
      return undefined;
    }
    parts[index] = fragment.subarray(HEADER_BYTES);
    // A complete message keeps its place, so that no part stays until its name is used again.
    this.#parts.set(name, parts);
    if (this.#parts.size > MAX_MESSAGES) {
      const [oldest] = this.#parts.keys();
      this.#parts.delete(oldest);
    }
    return parts.every((part) => part !== undefined) ? concat(parts) : undefined;
  }
}
