import { Baselines } from "./baselines.js";
import { BitReader, check, sum } from "./bits.js";
import { ByteReader } from "./bytes.js";
import { BINARY } from "./protocol.js";
import { StateReader } from "./state-reader.js";

/** @import { Tables, Value } from "./state-reader.js" */

/**
 * @typedef {object} Update
 * @property {string} room
 * @property {number} tick
 * @property {any} state
 * @property {number} input the number of the player's last input that the state includes
 * @property {number} waiting how many of their inputs were left waiting at that tick
 * @property {boolean} isWhole whether it came whole, as after a join, a resume or a move
 * @property {boolean} [isOnBaseline] whether it is in the form that datagrams carry
 */

/** @typedef {Pick<Update, "input" | "waiting">} Progress */
/** @typedef {{ room: string, version: number, tick: number, state: Value, tables: Tables }} Channel */

/** Decodes the binary states of one connection and its datagrams. */
export class StateDecoder {
  /** @type {Map<number, Channel>} */
  #channels = new Map();
  /** @type {Map<string, Baselines>} By room. */
  #baselines = new Map();
  #frames = 0;

  /**
   * @param {Uint8Array} message
   * @returns {Update | undefined} nothing if it is stale, or builds on what is unknown or forgotten
   * @throws {Error} if it is a bad frame. This decoder is then of no more use.
   */
  read(message) {
    const input = new ByteReader(message);
    switch (input.u8()) {
      case BINARY.frameWithProgress:
        return this.#readFrame(readProgress(input), input.bytes());
      case BINARY.stateOnBaseline:
        return this.#readOnBaseline(input);
      default:
        return this.#readFrame({ input: 0, waiting: 0 }, message);
    }
  }

  /** The acknowledgements that have come due since the last call. */
  acknowledge() {
    return [...this.#baselines.values()].flatMap((baselines) => baselines.acknowledge() ?? []);
  }

  /**
   * Frees what is kept for a room that has ended.
   *
   * @param {string} room
   */
  forget(room) {
    this.#baselines.delete(room);
    for (const [number, channel] of this.#channels) {
      if (channel.room === room) {
        this.#channels.delete(number);
      }
    }
  }

  /**
   * @param {Progress} progress
   * @param {Uint8Array} frame
   */
  #readFrame(progress, frame) {
    this.#frames++;
    const input = new BitReader(frame);
    check(input.bits(8) === BINARY.frame, "the frame doesn't begin with 0");
    const number = input.bits(8);
    const version = input.bits(8);
    const last = this.#channels.get(number);
    const isWhole = input.flag();
    const next = isWhole ? readWhole(input, version) : last && readDelta(input, version, last);
    if (!next) {
      return undefined;
    }
    input.checkEnd();
    this.#channels.set(number, next);
    if (last && ![...this.#channels.values()].some(({ room }) => room === last.room)) {
      this.#baselines.delete(last.room);
    }
    this.#baselines.set(next.room, new Baselines(this.#frames, next));
    return { room: next.room, tick: next.tick, state: next.state.plain, ...progress, isWhole };
  }

  /** @param {ByteReader} input */
  #readOnBaseline(input) {
    const [count, number, distance] = [input.varint(), input.varint(), input.varint()];
    const progress = readProgress(input);
    for (const [room, baselines] of this.#baselines) {
      const next = baselines.count === count && baselines.take(number, distance, input.bytes());
      if (next) {
        const form = { isWhole: false, isOnBaseline: true };
        return { room, tick: next.tick, state: next.state.plain, ...progress, ...form };
      }
    }
    return undefined;
  }
}

/** @param {ByteReader} input */
function readProgress(input) {
  return { input: input.varint(), waiting: input.u8() };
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
