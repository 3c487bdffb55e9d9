import { Listeners } from "./listeners.js";
import { applyPatch } from "./patch.js";
import { IN_ROOM, ROOMS } from "./protocol.js";
import { Room } from "./room.js";

/** @import { Closed, Seat } from "./room.js" */

/** The player's rooms, kept in step with what the server says of them. */
export class Seats {
  /** @type {Map<string, Room>} */
  rooms = new Map();
  /** @type {Map<string, Seat>} */
  #seats = new Map();
  #requests;
  #network;
  #time;
  #onEnd;

  /**
   * @param {import("./requests.js").Requests} requests
   * @param {import("./inputs.js").Network} network
   * @param {import("./time.js").Time} time
   * @param {(id: string) => void} onEnd
   */
  constructor(requests, network, time, onEnd) {
    this.#network = network;
    this.#time = time;
    this.#requests = requests;
    this.#onEnd = onEnd;
  }

  /**
   * The Room that is described, which is new only if the seat is.
   *
   * @param {import("./room.js").RoomInfo} info
   */
  take({ room: id, kind = "", playback = false, tick_hertz = 0, sync_every = 1, code }) {
    const seat = this.#seats.get(id) ?? {
      id,
      kind,
      playback,
      tickHertz: tick_hertz,
      syncEvery: sync_every,
      state: undefined,
      tick: 0,
      paused: false,
      listeners: new Listeners(),
      end: (closed) => this.#end(seat, closed),
    };
    seat.code ??= code;
    const room = this.rooms.get(id) ?? new Room(seat, this.#requests, this.#network, this.#time);
    this.#seats.set(id, seat);
    this.rooms.set(id, room);
    return room;
  }

  /**
   * @param {string[]} ids
   * @param {string} reason what the other rooms are closed with
   */
  keepOnly(ids, reason) {
    for (const seat of this.#seats.values()) {
      if (!ids.includes(seat.id)) {
        seat.end({ reason });
      }
    }
  }

  /** Call when pushes may have been lost. The server tells again of each pause that still holds. */
  forgetPauses() {
    this.#seats.forEach((seat) => this.#setPaused(seat, false));
  }

  /**
   * @param {Seat} seat
   * @param {boolean} paused
   */
  #setPaused(seat, paused) {
    if (seat.paused !== paused) {
      seat.paused = paused;
      seat.listeners.tell("paused", paused);
    }
  }

  /** @param {import("./protocol.js").Envelope} push */
  receive({ type, action, room = "", data }) {
    const seat = this.#seats.get(room);
    if (!seat) {
      return;
    }
    if (type === IN_ROOM) {
      seat.listeners.tell(`push ${action}`, data);
    } else if (action === ROOMS.closed) {
      seat.end(data);
    } else if (action === ROOMS.paused) {
      this.#setPaused(seat, data.paused);
    } else if (action === ROOMS.position) {
      seat.position = data;
      seat.listeners.tell("position", data);
    } else if (action === ROOMS.state || action === ROOMS.patch) {
      const state = action === ROOMS.state ? data.state : applyPatch(seat.state, data.patch);
      const { tick, input = 0, waiting = 0 } = data;
      this.show({ room, tick, state, input, waiting, isWhole: action === ROOMS.state });
    }
  }

  /** @param {import("./state-decoder.js").Update} update */
  show(update) {
    const { room, tick, state } = update;
    const seat = this.#seats.get(room);
    if (seat) {
      seat.state = state;
      seat.tick = tick;
      seat.listeners.tell("update", update);
      seat.listeners.tell("entities", state);
      seat.listeners.tell("state", state, tick);
    }
  }

  /**
   * @param {Seat} seat
   * @param {Closed} closed
   */
  #end(seat, closed) {
    if (!seat.closed) {
      seat.closed = closed;
      this.#seats.delete(seat.id);
      this.rooms.delete(seat.id);
      this.#onEnd(seat.id);
      seat.listeners.tell("closed", closed);
    }
  }
}
