const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/**
 * Refuses the frame unless the rule holds.
 *
 * @param {boolean} holds
 * @param {string} otherwise
 */
export function check(holds, otherwise) {
  if (!holds) {
    throw new Error(otherwise);
  }
}

/**
 * @param {number} first
 * @param {number} second
 */
export function sum(first, second) {
  check(Number.isSafeInteger(first + second), "a sum is beyond 2^53 - 1");
  return first + second;
}

/** Reads a state frame's bits and numbers, from the highest bit of each byte. */
export class BitReader {
  #frame;
  #position = 0;

  /** @param {Uint8Array} frame */
  constructor(frame) {
    this.#frame = frame;
  }

  flag() {
    return this.bits(1) === 1;
  }

  /** @param {number} count up to 53 */
  bits(count) {
    this.#checkLeft(count);
    let value = 0;
    for (let wanted = count; wanted > 0;) {
      const unread = 8 - (this.#position & 7);
      const taken = Math.min(wanted, unread);
      const part = (this.#frame[this.#position >>> 3] >> (unread - taken)) & ((1 << taken) - 1);
      value = value * (1 << taken) + part; // A shift would keep only 32 bits.
      this.#position += taken;
      wanted -= taken;
    }
    return value;
  }

  number() {
    const length = this.bits(4);
    if (length < 15) {
      return length === 0 ? 0 : (1 << (length - 1)) + this.bits(length - 1);
    }
    const longer = length + this.bits(6);
    check(longer <= 53, "a number has over 53 bits");
    return 2 ** (longer - 1) + this.bits(longer - 1);
  }

  signed() {
    const size = this.number();
    return size !== 0 && this.flag() ? -size : size;
  }

  double() {
    return new DataView(this.#bytes(8).buffer).getFloat64(0);
  }

  /** @param {number} length in bytes */
  utf8(length) {
    const bytes = this.#bytes(length);
    try {
      return UTF8.decode(bytes);
    } catch (cause) {
      throw new Error("a text isn't UTF-8", { cause });
    }
  }

  checkEnd() {
    const left = 8 * this.#frame.length - this.#position;
    check(left < 8 && this.bits(left) === 0, "the frame goes on after its end");
  }

  /** @param {number} length */
  #bytes(length) {
    this.#checkLeft(8 * length);
    const bytes = new Uint8Array(length);
    for (let i = 0; i < length; i++) {
      bytes[i] = this.bits(8);
    }
    return bytes;
  }

  /** @param {number} count */
  #checkLeft(count) {
    check(this.#position + count <= 8 * this.#frame.length, "the frame ends early");
  }
}
