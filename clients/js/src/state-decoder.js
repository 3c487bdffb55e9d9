import { BitReader, check, sum } from "./bits.js";
import { StateReader } from "./state-reader.js";

/** @import { Tables, Value } from "./state-reader.js" */

/** @typedef {{ room: string, tick: number, state: any }} Update */
/** @typedef {{ room: string, version: number, tick: number, state: Value, tables: Tables }} Channel */

/** Decodes the state frames of one connection, as "Binary state" in the protocol specifies them. */
export class StateDecoder {
  /** @type {Map<number, Channel>} */
  #channels = new Map();

  /**
   * @param {Uint8Array} frame
   * @returns {Update | undefined} nothing for a delta whose channel is unknown or forgotten
   * @throws {Error} if it is a bad frame. This decoder is then of no more use.
   */
  read(frame) {
    const input = new BitReader(frame);
    check(input.bits(8) === 0, "the frame doesn't begin with 0");
    const number = input.bits(8);
    const version = input.bits(8);
    const last = this.#channels.get(number);
    const next = input.flag() ? readWhole(input, version) : last && readDelta(input, version, last);
    if (!next) {
      return undefined;
    }
    input.checkEnd();
    this.#channels.set(number, next);
    return { room: next.room, tick: next.tick, state: next.state.plain };
  }

  /**
   * Frees what is kept for a room that has ended.
   *
   * @param {string} room
   */
  forget(room) {
    for (const [number, channel] of this.#channels) {
      if (channel.room === room) {
        this.#channels.delete(number);
      }
    }
  }
}

/**
 * @param {BitReader} input
 * @param {number} version
 * @returns {Channel}
 */
function readWhole(input, version) {
  const tables = { texts: [], shapes: [] };
  const reader = new StateReader(input, tables);
  const room = reader.text();
  const tick = input.number();
  return { room, version, tick, state: reader.value(0), tables };
}

/**
 * @param {BitReader} input
 * @param {number} version
 * @param {Channel} last
 * @returns {Channel}
 */
function readDelta(input, version, last) {
  check(input.bits(8) === last.version, "a delta's baseline isn't its channel's version");
  const tables = input.flag() ? { texts: [], shapes: [] } : last.tables;
  const tick = sum(last.tick, input.signed());
  const state = new StateReader(input, tables).change(last.state, 0);
  return { room: last.room, version, tick, state, tables };
}
