import { check } from "./bits.js";
import { ByteReader, concat, varint } from "./bytes.js";

export const MAX_PACKET_BYTES = 1100;
const HEADER_BYTES = 7;
/** Its length takes two bytes. */
export const MAX_MESSAGE_BYTES = MAX_PACKET_BYTES - HEADER_BYTES - 2;

const LONGEST_DELAY = 255;
const REMEMBERED_PACKETS = 256;
/** The weight of a packet in `loss` halves in this many milliseconds. */
const LOSS_HALF_LIFE = 3000;

/**
 * Writes and reads the packets of one channel, and measures the path by their headers. Its numbers
 * and counts go on rising where those on the wire wrap around.
 */
export class Packets {
  /** Smoothed, in milliseconds; 0 before the first answer. */
  roundTrip = 0;
  #sent = 0;
  #sentAt = new Float64Array(REMEMBERED_PACKETS);
  #received = 0;
  #newest = 0;
  #newestAt = 0;
  /** The newest of our packets that the server has named, and how many it had by then. */
  #answered = 0;
  #delivered = 0;
  #recent = { sent: 0, arrived: 0, at: 0 };

  /** The recent share of packets that were lost, in both directions together. */
  get loss() {
    const { sent, arrived } = this.#recent;
    return sent > arrived ? 1 - arrived / sent : 0;
  }

  /**
   * Takes as many messages as fit from the front of the list.
   *
   * @param {Uint8Array[]} messages
   * @param {number} now
   */
  write(messages, now) {
    this.#sentAt[++this.#sent % REMEMBERED_PACKETS] = now;
    const delay = this.#received && Math.min(LONGEST_DELAY, now - this.#newestAt);
    /** @type {ArrayLike<number>[]} */
    const parts = [[...u16(this.#sent), ...u16(this.#newest), ...u16(this.#received), delay]];
    let room = MAX_PACKET_BYTES - HEADER_BYTES;
    while (messages.length > 0) {
      const length = varint(messages[0].length);
      room -= length.length + messages[0].length;
      if (room < 0) {
        break;
      }
      parts.push(length, ...messages.splice(0, 1));
    }
    return concat(parts);
  }

  /**
   * @param {Uint8Array} packet
   * @param {number} now
   * @returns {{ number: number, isAnswer: boolean, messages: Uint8Array[] }}
   * @throws {Error} if it is malformed, in which case nothing has changed
   */
  read(packet, now) {
    check(packet.length <= MAX_PACKET_BYTES, "the packet is too long");
    const input = new ByteReader(packet);
    const number = nearest(input.u16(), this.#newest);
    const answered = this.#sent - ((this.#sent - input.u16()) & 0xffff);
    const delivered = nearest(input.u16(), this.#delivered);
    const delay = input.u8();
    const messages = [];
    while (!input.isAtEnd) {
      const length = input.varint();
      check(length > 0, "a message is empty");
      messages.push(input.bytes(length));
    }

    this.#received++;
    this.#noteTraffic(Math.max(0, number - this.#newest), 1, now);
    if (number > this.#newest) {
      this.#newest = number;
      this.#newestAt = now;
    }
    const isAnswer = answered > this.#answered;
    if (isAnswer) {
      this.#noteTraffic(answered - this.#answered, Math.max(0, delivered - this.#delivered), now);
      this.#noteRoundTrip(answered, delay, now);
      this.#answered = answered;
      this.#delivered = delivered;
    }
    return { number, isAnswer, messages };
  }

  /**
   * @param {number} sent
   * @param {number} arrived
   * @param {number} now
   */
  #noteTraffic(sent, arrived, now) {
    const recent = this.#recent;
    const weight = 0.5 ** ((now - recent.at) / LOSS_HALF_LIFE);
    recent.sent = recent.sent * weight + sent;
    recent.arrived = recent.arrived * weight + arrived;
    recent.at = now;
  }

  /**
   * @param {number} answered
   * @param {number} delay how long the server held its answer
   * @param {number} now
   */
  #noteRoundTrip(answered, delay, now) {
    if (delay < LONGEST_DELAY && this.#sent - answered < REMEMBERED_PACKETS) {
      const sample = Math.max(1, now - this.#sentAt[answered % REMEMBERED_PACKETS] - delay);
      this.roundTrip += (sample - this.roundTrip) / (this.roundTrip === 0 ? 1 : 8);
    }
  }
}

/** @param {number} value */
function u16(value) {
  return [(value >> 8) & 255, value & 255];
}

/**
 * The number nearest to a known one that has these lowest 16 bits.
 *
 * @param {number} wrapped
 * @param {number} known
 */
function nearest(wrapped, known) {
  return known + (((wrapped - known) << 16) >> 16);
}
