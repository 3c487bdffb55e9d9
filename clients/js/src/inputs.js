import { concat, varint } from "./bytes.js";
import { TactusError } from "./error.js";
import { stringify } from "./json.js";
import { BINARY } from "./protocol.js";

/**
 * @typedef {object} Pending
 * @property {string} json
 * @property {Uint8Array} entry its part of a message
 * @property {number} at when it was due
 */

/**
 * What inputs need of the client.
 *
 * @typedef {object} Network
 * @property {() => Pick<import("./link.js").Link, "maxDatagramBytes" | "sendBinary"> | undefined}
 *   link gives nothing while offline
 * @property {() => number} roundTrip
 */

const MAX_PENDING = 128;
const MAX_INPUT_BYTES = 512;
/** This many of the largest inputs fit in a message. */
const INPUTS_A_MESSAGE = 30;
const RESEND_MILLIS = 200;
/** A picture that is older has stopped being drawn, so the player acts on the last state. */
const PICTURE_MILLIS = 500;
const UTF8 = new TextEncoder();

/** A seat's numbered inputs. Each is kept, and sent again, until a state includes it. */
export class Inputs {
  /** @type {Pending[]} Oldest first. Their numbers follow that of the last applied input. */
  pending = [];
  /** @type {number | undefined} */
  #applied;
  /** How many of the pending inputs the connection has carried. */
  #carried = 0;
  #picture = { tick: 0, at: -Infinity };
  /** @type {(() => void) | undefined} */
  #cancelResend;
  #seat;
  #network;
  #time;

  /**
   * @param {import("./room.js").Seat} seat
   * @param {Network} network
   * @param {import("./time.js").Time} time
   */
  constructor(seat, network, time) {
    this.#seat = seat;
    this.#network = network;
    this.#time = time;
    seat.listeners.add("update", this.#onState.bind(this));
    seat.listeners.add("paused", () => this.#resend());
    seat.listeners.add("closed", () => this.#cancelResend?.());
  }

  /** Whether another input can be added now. */
  get hasRoom() {
    return this.#link !== undefined && this.pending.length < MAX_PENDING;
  }

  get roundTrip() {
    return this.#network.roundTrip();
  }

  /** The link, while the room takes inputs. */
  get #link() {
    const { closed, paused, playback } = this.#seat;
    return closed || paused || playback ? undefined : this.#network.link();
  }

  /** @param {number} tick the one that is on the player's screen now */
  noteDrawn(tick) {
    this.#picture = { tick, at: this.#time.now() };
  }

  /**
   * Adds an input for the next `send`.
   *
   * @param {unknown} input
   * @param {number} [at] when it was due
   */
  add(input, at = this.#time.now()) {
    const json = stringify(input ?? {});
    const data = UTF8.encode(json);
    if (data.length > MAX_INPUT_BYTES) {
      const message = `An input has at most ${MAX_INPUT_BYTES} bytes, and this has ${data.length}.`;
      throw new TactusError(400, "too_large", message);
    }
    const isDrawing = this.#time.now() - this.#picture.at < PICTURE_MILLIS;
    const seen = Math.round(256 * (isDrawing ? this.#picture.tick : this.#seat.tick));
    const added = { json, entry: concat([varint(seen), varint(data.length), data]), at };
    this.pending.push(added);
    return added;
  }

  /** Sends all pending inputs in a packet, or else those that the connection hasn't carried. */
  send() {
    const link = this.#link;
    const { length } = this.pending;
    if (!link || length === 0 || this.#applied === undefined) {
      return;
    }
    this.#awaitProgress();
    const all = link.maxDatagramBytes > 0 && this.#message(0, length);
    if (all && all.length <= link.maxDatagramBytes && link.sendBinary(all, "packet")) {
      return;
    }
    while (this.#carried < length) {
      const end = Math.min(length, this.#carried + INPUTS_A_MESSAGE);
      if (!link.sendBinary(this.#message(this.#carried, end), "connection")) {
        return;
      }
      this.#carried = end;
    }
  }

  #resend() {
    this.#stopWaiting();
    this.#carried = 0;
    this.send();
  }

  #stopWaiting() {
    this.#cancelResend?.();
    this.#cancelResend = undefined;
  }

  /** Progress shows only at ticks that sync, so it is given that much longer. */
  #awaitProgress() {
    const { syncEvery, tickHertz } = this.#seat;
    const patience = this.roundTrip + RESEND_MILLIS + (1000 * syncEvery) / tickHertz;
    this.#cancelResend ??= this.#time.after(patience, () => this.#resend());
  }

  /** @param {import("./state-decoder.js").Update} update */
  #onState({ input, isWhole }) {
    const progress = input - (this.#applied ?? input);
    this.#applied = input;
    if (progress > 0) {
      this.pending.splice(0, progress);
      this.#carried = Math.max(0, this.#carried - progress);
      this.#stopWaiting();
    }
    // A room that has lost its last steps goes back, and the pending inputs then get lower numbers.
    if (isWhole || progress < 0) {
      this.#resend();
    } else if (this.pending.length > 0) {
      this.#awaitProgress();
    }
  }

  /**
   * @param {number} from an index in the pending inputs
   * @param {number} to
   */
  #message(from, to) {
    const room = UTF8.encode(this.#seat.id);
    return concat([
      [BINARY.inputs, room.length],
      room,
      varint((this.#applied ?? 0) + 1 + from),
      ...this.pending.slice(from, to).map(({ entry }) => entry),
    ]);
  }
}
