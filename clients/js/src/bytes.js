import { check } from "./bits.js";

/** Reads the whole bytes and varints of a binary message or a packet. */
export class ByteReader {
  #bytes;
  #position = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get isAtEnd() {
    return this.#position === this.#bytes.length;
  }

  u8() {
    check(!this.isAtEnd, "the frame ends early");
    return this.#bytes[this.#position++];
  }

  u16() {
    return this.u8() * 256 + this.u8();
  }

  varint() {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.u8();
      value += (byte & 127) * weight;
      check(weight <= 2 ** 49 && Number.isSafeInteger(value), "a number has over 53 bits");
      if (byte < 128) {
        return value;
      }
    }
  }

  /** @param {number} [length] by default, all that are left */
  bytes(length = this.#bytes.length - this.#position) {
    check(this.#position + length <= this.#bytes.length, "the frame ends early");
    return this.#bytes.subarray(this.#position, (this.#position += length));
  }
}

/**
 * The bytes of a varint.
 *
 * @param {number} value a whole number from 0 to 2^53 - 1
 */
export function varint(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) {
    bytes.push(128 + (value % 128));
  }
  return [...bytes, value];
}

/** @param {ArrayLike<number>[]} parts */
export function concat(parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let position = 0;
  for (const part of parts) {
    whole.set(part, position);
    position += part.length;
  }
  return whole;
}
