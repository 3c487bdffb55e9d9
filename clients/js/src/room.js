import { added, changed, removed, watchEntities } from "./entities.js";
import { hasCode, TactusError } from "./error.js";
import { Inputs } from "./inputs.js";
import { Interpolation } from "./interpolation.js";
import { call } from "./listeners.js";
import { Prediction } from "./prediction.js";
import { IN_ROOM, ROOMS } from "./protocol.js";
import { randomWord } from "./secrets.js";

/**
 * Why a seat has ended. Besides the server's reasons there are `left`, `seat_lost`, `logged_out`
 * and `client_closed`.
 *
 * @typedef {{ reason: string, outcome?: any, kicked?: boolean }} Closed
 */

/**
 * Where a playback is.
 *
 * @typedef {object} Position
 * @property {number} position in milliseconds, from 0 to `length`
 * @property {number} length
 * @property {number} speed
 * @property {boolean} paused
 * @property {string} [as] the player whose view it shows
 */

/**
 * Changes to a playback. What is left out stays as it is.
 *
 * @typedef {object} Control
 * @property {number} [speed] from 0.1 to 100
 * @property {boolean} [paused]
 * @property {number} [seek] a position, in whole milliseconds
 * @property {boolean} [stay] has it pause at its end, instead of closing
 */

/**
 * What the server says of a room, in a join's reply and at a login.
 *
 * @typedef {object} RoomInfo
 * @property {string} room
 * @property {string} [kind]
 * @property {number} [tick_hertz]
 * @property {number} [sync_every]
 * @property {boolean} [playback]
 * @property {string} [code]
 */

/**
 * What the client keeps up to date for a Room.
 *
 * @typedef {object} Seat
 * @property {string} id
 * @property {string} kind
 * @property {boolean} playback
 * @property {number} tickHertz
 * @property {number} syncEvery
 * @property {string} [code]
 * @property {any} state
 * @property {number} tick
 * @property {Position} [position]
 * @property {boolean} paused
 * @property {Closed} [closed]
 * @property {import("./listeners.js").Listeners} listeners
 * @property {(closed: Closed) => void} end
 */

/**
 * A seat in a room. It stays the same object across lost connections.
 *
 * @template [State=any]
 */
export class Room {
  #seat;
  #requests;
  #time;
  #inputs;
  /** @type {Prediction | undefined} */
  #prediction;

  /**
   * Only a Client makes these.
   *
   * @param {Seat} seat
   * @param {import("./requests.js").Requests} requests
   * @param {import("./inputs.js").Network} network
   * @param {import("./time.js").Time} time
   */
  constructor(seat, requests, network, time) {
    this.#seat = seat;
    this.#requests = requests;
    this.#time = time;
    this.#inputs = new Inputs(seat, network, time);
  }

  get id() {
    return this.#seat.id;
  }

  /** The room's kind. For a playback, it is that of the match which it shows. */
  get kind() {
    return this.#seat.kind;
  }

  /** Whether this is a playback of a recorded match, and no live one. */
  get playback() {
    return this.#seat.playback;
  }

  /** The room's ticks a second; 0 if it doesn't tick. */
  get tickHertz() {
    return this.#seat.tickHertz;
  }

  /** How many ticks pass from one state to the next. */
  get syncEvery() {
    return this.#seat.syncEvery;
  }

  /** What lets others into the private room that this client created. */
  get code() {
    return this.#seat.code;
  }

  /**
   * The latest state, once one has come. Each is a new value, so old ones can be kept; change none.
   *
   * @returns {State | undefined}
   */
  get state() {
    return this.#seat.state;
  }

  /** The tick of that state. */
  get tick() {
    return this.#seat.tick;
  }

  /** Whether the server has paused the match. It goes on by itself, or closes. */
  get paused() {
    return this.#seat.paused;
  }

  /** Why the seat has ended, once it has. */
  get closed() {
    return this.#seat.closed;
  }

  /** Where the playback is, if this room is one. */
  get position() {
    return this.#seat.position;
  }

  /** @param {(position: Position) => void} listener */
  onPosition(listener) {
    return this.#seat.listeners.add("position", listener);
  }

  /** @param {(state: State, tick: number) => void} listener */
  onState(listener) {
    return this.#seat.listeners.add("state", listener);
  }

  /**
   * Hears each entity of a map or a list in the state: at once those that are there, and then each
   * that comes. Its key is its key in a map. In a list it is its `id`, or its index if it has none.
   *
   * @template [Entity=any]
   * @param {string} path names with dots between them, such as `world.ships`, or a JSON Pointer
   * @param {(entity: Entity, key: any) => void} listener
   */
  onAdd(path, listener) {
    return this.#watch(path, added, listener);
  }

  /**
   * As `onAdd`, for each entity that differs, at any depth, from what it was in the last state.
   *
   * @template [Entity=any]
   * @param {string} path
   * @param {(entity: Entity, key: any, previous: Entity) => void} listener
   */
  onChange(path, listener) {
    return this.#watch(path, changed, listener);
  }

  /**
   * As `onAdd`, for each entity that is gone, as it last was.
   *
   * @template [Entity=any]
   * @param {string} path
   * @param {(entity: Entity, key: any) => void} listener
   */
  onRemove(path, listener) {
    return this.#watch(path, removed, listener);
  }

  /**
   * @param {string} path
   * @param {import("./entities.js").Comparison} compare
   * @param {Function} listener
   */
  #watch(path, compare, listener) {
    const differences = watchEntities(path, compare);
    let isSubscribed = true;
    /** @param {unknown} state */
    const hear = (state) => {
      for (const values of differences(state)) {
        if (isSubscribed) {
          call(listener, values);
        }
      }
    };
    const unsubscribe = this.#seat.listeners.add("entities", hear);
    hear(this.state);
    return () => {
      isSubscribed = false;
      unsubscribe();
    };
  }

  /**
   * @param {number} action
   * @param {(data: any) => void} listener
   */
  onPush(action, listener) {
    return this.#seat.listeners.add(`push ${action}`, listener);
  }

  /** @param {(paused: boolean) => void} listener */
  onPaused(listener) {
    return this.#seat.listeners.add("paused", listener);
  }

  /** @param {(closed: Closed) => void} listener */
  onClosed(listener) {
    return this.#seat.listeners.add("closed", listener);
  }

  /**
   * Sends an input that would be stale later, so it is dropped while offline. Gives whether it
   * was sent. A refusal goes to the client's `onError`.
   *
   * @param {number} action
   * @param {unknown} [data]
   */
  send(action, data) {
    return !this.closed && this.#requests.tell({ type: IN_ROOM, action, room: this.id, data });
  }

  /**
   * Sends one numbered input, which the room applies once and in order, at most one a tick. Gives
   * false, and drops it, while offline or paused, or with 128 pending. A refusal goes to the
   * client's `onError`.
   *
   * @param {unknown} [input]
   */
  sendInput(input) {
    this.#requireTicks("take inputs");
    if (!this.#inputs.hasRoom) {
      return false;
    }
    this.#inputs.add(input);
    this.#inputs.send();
    return true;
  }

  /** How many numbered inputs no state has included yet. */
  get pendingInputs() {
    return this.#inputs.pending.length;
  }

  /**
   * Sends one numbered input a tick, and predicts what they do to a part of the state. It replaces
   * any earlier prediction in this room.
   *
   * @template Value, Input
   * @param {import("./prediction.js").Rules<State, Value, Input> &
   *   import("./blending.js").BlendOptions} options
   * @returns {Prediction<Value>}
   */
  predict(options) {
    this.#requireTicks("be predicted");
    const prediction = new Prediction(this.#seat, this.#inputs, this.#time, options);
    this.#prediction?.stop();
    return (this.#prediction = prediction);
  }

  /**
   * Begins to keep the last states, so that the whole state can be drawn smoothly.
   *
   * @param {import("./blending.js").BlendOptions} [options]
   * @returns {Interpolation<State>}
   */
  interpolate(options = {}) {
    this.#requireTicks("be interpolated");
    return new Interpolation(this.#seat, this.#inputs, this.#time, options);
  }

  /** @param {string} what */
  #requireTicks(what) {
    if (this.tickHertz === 0) {
      throw new TypeError(`A room of the kind "${this.kind}" doesn't tick, so it can't ${what}.`);
    }
  }

  /**
   * Gives the room's answer. The room applies the request once, even if a connection is lost.
   *
   * @param {number} action
   * @param {unknown} [data]
   * @param {{ key?: string, timeout?: number }} [options]
   * @returns {Promise<any>}
   */
  async request(action, data, { key = randomWord(), timeout } = {}) {
    if (this.closed) {
      throw new TactusError(404, "no_room", `The seat has ended: ${this.closed.reason}.`);
    }
    return this.#requests.ask({ type: IN_ROOM, action, room: this.id, key, data }, { timeout });
  }

  /**
   * Changes a playback, for all who watch it.
   *
   * @param {Control} changes
   * @returns {Promise<Position>}
   */
  control(changes) {
    const data = { ...changes, room: this.id };
    return this.#requests.ask(
      { type: ROOMS.type, action: ROOMS.control, data },
      { repeatable: true },
    );
  }

  /** Gives up the seat, if it is still there. */
  async leave() {
    if (this.closed) {
      return;
    }
    const leave = { type: ROOMS.type, action: ROOMS.leave, data: { room: this.id } };
    const end = () => this.#seat.end({ reason: "left" });
    try {
      await this.#requests.ask(leave, { repeatable: true, accept: end });
    } catch (failure) {
      if (!hasCode(failure, 403, 404)) {
        throw failure;
      }
      end();
    }
  }
}
