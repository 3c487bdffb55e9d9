import { TactusError } from "./error.js";
import { Listeners } from "./listeners.js";
import { awaitMatch } from "./matchmaking.js";
import { IN_ROOM, ROOMS, SESSION } from "./protocol.js";
import { failureOf, Requests } from "./requests.js";
import { Seats } from "./seats.js";
import { deviceSecret } from "./secrets.js";
import { Session } from "./session.js";
import { pageUrl, settingsOf } from "./settings.js";
import { REAL_TIME } from "./time.js";

/** @import { Room } from "./room.js" */
/** @import { Credentials, Identity, Status, Transport } from "./session.js" */

/**
 * @typedef {object} Listing
 * @property {string} room
 * @property {string} kind
 * @property {number} players
 * @property {number} max_players
 * @property {boolean} locked
 * @property {any} [labels]
 */

const REMEMBERED_ENDS = 256;

/**
 * A connection to a Tactus server that mends itself. Each `on…` method returns a function that
 * unsubscribes.
 */
export class Client {
  #listeners = new Listeners();
  #requests;
  #seats;
  /** @type {Session} */
  #session;
  /** @type {Credentials | undefined} */
  #guest;
  /** @type {string[]} The last ends that were told, since the server may repeat one. */
  #ends = [];

  /**
   * Starts to connect. Requests can be made at once.
   *
   * @param {string} [url] by default, `/ws` of the page's server
   * @param {import("./settings.js").Options} [options]
   */
  constructor(url = pageUrl(), options = {}) {
    const settings = settingsOf(options);
    this.#requests = new Requests(settings);
    const network = { link: () => this.#requests.link, roundTrip: () => this.roundTrip };
    this.#seats = new Seats(this.#requests, network, REAL_TIME, (id) =>
      this.#session.forgetState(id),
    );
    this.#session = new Session(url, settings, this.#requests, {
      onPush: (push) => this.#receive(push),
      onState: (update) => this.#seats.show(update),
      onError: (failure) => this.#listeners.tell("error", failure),
      onTransport: (transport) => this.#listeners.tell("transport", transport),
      isInTickingRoom: () => [...this.rooms.values()].some((room) => room.tickHertz > 0),
      onResync: () => this.#listeners.tell("resync"),
      onSeats: (rooms, ended, isAfresh) => {
        const ids = rooms.map((info) => this.#seats.take(info).id);
        // Otherwise the missed pushes follow, and tell how each other room ended.
        if (isAfresh) {
          this.#seats.keepOnly([...ids, ...ended], this.player ? "seat_lost" : "logged_out");
          this.#seats.forgetPauses();
          this.#listeners.tell("afresh");
        }
      },
      onStatus: (status, cause) => {
        if (status === "closed") {
          this.#seats.keepOnly([], "client_closed");
        }
        this.#listeners.tell("status", status, cause);
      },
    });
  }

  /** The player's id, while logged in. */
  get player() {
    return this.#session.player;
  }

  get status() {
    return this.#session.status;
  }

  /** `webtransport` while datagrams flow, and otherwise `websocket`. */
  get transport() {
    return this.#session.transport;
  }

  /** The recent share of datagrams that were lost, from 0 to 1. It is 0 on a WebSocket. */
  get loss() {
    return this.#session.loss;
  }

  /** In milliseconds: that of the datagrams, or else the last ping's; 0 before the first. */
  get roundTrip() {
    return this.#session.roundTrip;
  }

  /**
   * The player's seats by room id, those of an earlier visit included.
   *
   * @returns {ReadonlyMap<string, Room>}
   */
  get rooms() {
    return this.#seats.rooms;
  }

  /**
   * Logs in, and gives the player's id. The credentials are kept, to log in again if a resume is
   * refused; for ones that expire, pass a function that gives fresh ones.
   *
   * @param {Identity} [identity] by default, a guest who lasts as long as the tab
   */
  async login(identity) {
    await this.#session.login(
      identity ?? (this.#guest ??= { method: "guest", device: deviceSecret() }),
    );
    return /** @type {string} */ (this.player);
  }

  /**
   * Adds another way for this player to log in.
   *
   * @param {Credentials} credentials
   */
  async link(credentials) {
    await this.request(SESSION.type, SESSION.link, credentials);
  }

  /** Ends the session and its seats. The connection stays, for another login. */
  logout() {
    return this.#session.logout();
  }

  /** Disconnects for good. The server keeps the seats, as it does for any dropped player. */
  close() {
    this.#session.close(new TactusError(503, "closed", "The client is closed."));
  }

  /**
   * Gives the reply's data. If the connection is lost first, a request with a `key` is sent again,
   * and one without fails.
   *
   * @param {number} type
   * @param {number} action
   * @param {unknown} [data]
   * @param {{ key?: string, timeout?: number }} [options]
   * @returns {Promise<any>}
   */
  request(type, action, data, { key, timeout } = {}) {
    return this.#requests.ask({ type, action, key, data }, { timeout });
  }

  /**
   * @param {string} kind
   * @param {{ options?: unknown, join?: unknown }} [how]
   */
  joinOrCreate(kind, how) {
    return this.#enter(ROOMS.joinOrCreate, { ...how, kind });
  }

  /**
   * @param {string} kind
   * @param {{ options?: unknown, join?: unknown, private?: boolean }} [how]
   */
  create(kind, how) {
    return this.#enter(ROOMS.create, { ...how, kind });
  }

  /**
   * @param {string | undefined} room not needed with a `code`
   * @param {{ code?: string, join?: unknown, spectate?: boolean }} [how]
   */
  join(room, how) {
    return this.#enter(ROOMS.join, { ...how, room });
  }

  /**
   * Waits for the matchmaker, and joins the room that it finds.
   *
   * @param {string} kind
   * @param {import("./matchmaking.js").Wish} [wish]
   * @returns {Promise<Room>}
   */
  async findMatch(kind, wish = {}) {
    /** @param {() => void} listener */
    const onAfresh = (listener) => this.#listeners.add("afresh", listener);
    return this.join(await awaitMatch(this, onAfresh, kind, wish));
  }

  /**
   * The public rooms of a kind.
   *
   * @param {string} kind
   * @returns {Promise<Listing[]>}
   */
  list(kind) {
    const list = { type: ROOMS.type, action: ROOMS.list, data: { kind } };
    return this.#requests.ask(list, { repeatable: true, accept: ({ rooms }) => rooms });
  }

  /**
   * Hears a service's pushes, each once and in order.
   *
   * @param {number} type
   * @param {number} action
   * @param {(data: any) => void} listener
   */
  onPush(type, action, listener) {
    return this.#listeners.add(`push ${type}/${action}`, listener);
  }

  /** @param {(status: Status, cause?: TactusError) => void} listener */
  onStatus(listener) {
    return this.#listeners.add("status", listener);
  }

  /** @param {(transport: Transport) => void} listener */
  onTransport(listener) {
    return this.#listeners.add("transport", listener);
  }

  /**
   * Hears that the client is back but has missed pushes for good. Rooms resend their own state.
   *
   * @param {() => void} listener
   */
  onResync(listener) {
    return this.#listeners.add("resync", listener);
  }

  /**
   * Hears why the server has ended the session. The client then closes.
   *
   * @param {(reason: string) => void} listener
   */
  onKicked(listener) {
    return this.#listeners.add("kicked", listener);
  }

  /**
   * Hears the end of a match that the player was away from, if this client has no open Room for it.
   * These come right after a login, so listen before that.
   *
   * @param {(result: { room: string, reason: string, outcome?: any }) => void} listener
   */
  onMissedResult(listener) {
    return this.#listeners.add("missed result", listener);
  }

  /**
   * Hears what an operator announces to all players. It is plain text, not markup.
   *
   * @param {(text: string) => void} listener
   */
  onAnnouncement(listener) {
    return this.#listeners.add("announcement", listener);
  }

  /**
   * Hears the failures that no promise waits for: a room's `send` or input that was refused, and a
   * message from the server that made no sense, after which the client resumes.
   *
   * @param {(failure: TactusError) => void} listener
   */
  onError(listener) {
    return this.#listeners.add("error", listener);
  }

  /**
   * @param {number} action
   * @param {object} data
   * @returns {Promise<Room>}
   */
  #enter(action, data) {
    return this.#requests.ask(
      { type: ROOMS.type, action, data },
      {
        repeatable: action !== ROOMS.create,
        accept: (info) => this.#seats.take(info),
      },
    );
  }

  /** Returns whether it is news. @param {string} end */
  #noteEnd(end) {
    if (this.#ends.includes(end)) {
      return false;
    }
    this.#ends = [end, ...this.#ends.slice(0, REMEMBERED_ENDS - 1)];
    return true;
  }

  /** @param {import("./protocol.js").Envelope} push */
  #receive(push) {
    const { type, action, room = "", data } = push;
    const isEnd = type === ROOMS.type && action === ROOMS.closed && !data.kicked;
    const isNews = isEnd && this.#noteEnd(`${this.player} ${room} ${data.reason}`);
    if (isNews && !this.rooms.has(room)) {
      this.#listeners.tell("missed result", { room, ...data });
    } else if (type === ROOMS.type && action === ROOMS.inputRefused) {
      this.#onInputRefused(failureOf(data));
    } else if (type === ROOMS.type || type === IN_ROOM) {
      this.#seats.receive(push);
    } else if (type === SESSION.type && action === SESSION.announcement) {
      this.#listeners.tell("announcement", data.text);
    } else if (type === SESSION.type && action === SESSION.kicked) {
      this.#listeners.tell("kicked", data.reason);
      this.#session.close(new TactusError(401, "kicked", `Kicked by the server: ${data.reason}.`));
    } else {
      this.#listeners.tell(`push ${type}/${action}`, data);
    }
  }

  /**
   * With no listener, an author would see only a ship that snaps back, so the console is told.
   *
   * @param {TactusError} failure
   */
  #onInputRefused(failure) {
    if (this.#listeners.has("error")) {
      this.#listeners.tell("error", failure);
    } else {
      console.error(`The room has refused an input: ${failure.message}`);
    }
  }
}
