import { hasCode, TactusError } from "./error.js";
import { Link } from "./link.js";
import { DELTAS, SESSION } from "./protocol.js";
import { failureOf } from "./requests.js";

/** @import { Envelope } from "./protocol.js" */
/** @import { RoomInfo } from "./room.js" */

/** @typedef {"connecting" | "online" | "reconnecting" | "closed"} Status */
/** @typedef {"webtransport" | "websocket"} Transport */
/** @typedef {{ method: string, client?: string, [field: string]: unknown }} Credentials */
/** @typedef {Credentials | (() => Credentials | Promise<Credentials>)} Identity */

/**
 * @typedef {object} Observer
 * @property {(status: Status, cause?: TactusError) => void} onStatus
 * @property {(rooms: RoomInfo[], ended: string[], isAfresh: boolean) => void} onSeats afresh, no
 *   missed push follows but the closes of the `ended` rooms
 * @property {(transport: Transport) => void} onTransport
 * @property {() => boolean} isInTickingRoom
 * @property {() => void} onResync
 * @property {(push: Envelope) => void} onPush
 * @property {(update: import("./state-decoder.js").Update) => void} onState
 * @property {(failure: TactusError) => void} onError
 */

/** A bad message within this many milliseconds of the last is taken to be the same fault. */
const FAULT_MEMORY = 60_000;

/** Keeps a player online across links: it reconnects, resumes, and if need be logs in again. */
export class Session {
  /** @type {Status} */
  status = "connecting";
  /** @type {string | undefined} */
  player;

  #url;
  #settings;
  #requests;
  #observer;
  #link;
  /** @type {Identity | undefined} */
  #identity;
  /** @type {string | undefined} */
  #token;
  #seq = 0;
  #lastPing = 0;
  /** @type {Transport} */
  #toldTransport = "websocket";
  #heartbeat = 5000;
  #loginsUnderWay = 0;
  #failedTries = 0;
  #faults = 0;
  #lastFaultAt = -Infinity;
  #lastTrouble = "no answer";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #nextTry;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #patience;

  /**
   * @param {string} url
   * @param {import("./settings.js").Settings} settings
   * @param {import("./requests.js").Requests} requests
   * @param {Observer} observer
   */
  constructor(url, settings, requests, observer) {
    this.#url = url;
    this.#settings = settings;
    this.#requests = requests;
    this.#observer = observer;
    this.#link = this.#connect();
    this.#limitTimeOffline();
  }

  /** @returns {Transport} */
  get transport() {
    return this.#link.flowing ? "webtransport" : "websocket";
  }

  get roundTrip() {
    return this.#link.flowing?.roundTrip || this.#lastPing;
  }

  get loss() {
    return this.#link.flowing?.loss ?? 0;
  }

  /** @param {Identity} identity */
  async login(identity) {
    // No await for plain credentials: a request made next must follow the login on the wire.
    const data = typeof identity === "function" ? await identity() : identity;
    this.#loginsUnderWay++;
    try {
      await this.#requests.ask(
        { type: SESSION.type, action: SESSION.login, data: this.#withDeltas(data) },
        {
          repeatable: !data.create,
          accept: (welcome) => {
            this.#identity = identity;
            this.#begin(welcome, true);
          },
        },
      );
    } finally {
      this.#loginsUnderWay--;
    }
  }

  async logout() {
    this.#identity = undefined;
    const logout = { type: SESSION.type, action: SESSION.logout };
    try {
      await this.#requests.ask(logout, { repeatable: true, accept: () => this.#forget() });
    } catch (failure) {
      if (!hasCode(failure, 401)) {
        throw failure;
      }
    }
  }

  /** @param {string} room one that has ended */
  forgetState(room) {
    this.#link.forgetState(room);
  }

  /** @param {TactusError} why */
  close(why) {
    if (this.status !== "closed") {
      clearTimeout(this.#nextTry);
      clearTimeout(this.#patience);
      this.#link.close();
      this.#requests.close(why);
      this.#setStatus("closed", why);
    }
  }

  /** @returns {Link} */
  #connect() {
    return new Link(this.#url, this.#settings, {
      onOpen: () => (this.#token ? this.#comeBack(this.#link) : this.#goOnline()),
      onEnvelope: (envelope) => this.#receive(envelope),
      onState: this.#observer.onState,
      onBadMessage: (cause) => this.#noteFault(cause),
      onLost: (cause) => this.#retry(cause),
      onRoundTrip: (millis) => {
        this.#lastPing = millis;
        this.#failedTries = 0; // Not at the open: a full server accepts, and then closes.
      },
      // Later, so that a listener which closes the client doesn't find a link half closed.
      onFlowChange: () => queueMicrotask(() => this.#tellTransport()),
      isInTickingRoom: this.#observer.isInTickingRoom,
      // A login starts the numbers again, and an old one would acknowledge new pushes.
      seq: () => (this.#loginsUnderWay === 0 ? this.#seq : undefined),
    });
  }

  #tellTransport() {
    if (this.#toldTransport !== this.transport) {
      this.#toldTransport = this.transport;
      this.#observer.onTransport(this.transport);
    }
  }

  /** @param {Envelope} envelope */
  #receive(envelope) {
    if (envelope.code === undefined) {
      this.#seq = envelope.seq ?? this.#seq;
      this.#observer.onPush(envelope);
    } else if (envelope.index) {
      this.#requests.settle(envelope);
    } else {
      this.#observer.onError(failureOf(envelope));
    }
  }

  /**
   * A resume succeeds even if the fault then comes again, so the backoff goes on from the last one.
   *
   * @param {string} cause
   */
  #noteFault(cause) {
    const now = performance.now();
    this.#faults = now - this.#lastFaultAt < FAULT_MEMORY ? this.#faults + 1 : 0;
    this.#lastFaultAt = now;
    this.#failedTries = Math.max(this.#failedTries, this.#faults);
    this.#observer.onError(new TactusError(502, "bad_push", `Reconnecting, since ${cause}.`));
  }

  /** @param {string} cause */
  #retry(cause) {
    const { firstBackoff, maxBackoff } = this.#settings;
    // Anywhere in the range, so that a restarted server's players don't all come at once.
    const wait = Math.random() * Math.min(maxBackoff, firstBackoff * 2 ** this.#failedTries++);
    this.#nextTry = setTimeout(() => (this.#link = this.#connect()), wait);
    this.#lastTrouble = cause;
    this.#requests.detach();
    if (this.status === "online") {
      this.#limitTimeOffline();
      this.#setStatus("reconnecting", this.#unreachable());
    }
  }

  #limitTimeOffline() {
    this.#patience = setTimeout(() => this.close(this.#unreachable()), this.#settings.giveUpAfter);
  }

  #unreachable() {
    return new TactusError(503, "unreachable", `Can't reach the server: ${this.#lastTrouble}.`);
  }

  /** @param {Link} link */
  async #comeBack(link) {
    try {
      await this.#greet(link, SESSION.resume, { resume: this.#token, seq: this.#seq }).catch(
        (failure) => (hasCode(failure, 401) ? this.#loginAgain(link) : Promise.reject(failure)),
      );
    } catch (failure) {
      if (hasCode(failure, 400, 401, 403, 404)) {
        this.close(failure);
      } else {
        link.drop(`${failure}`);
      }
    }
  }

  /** @param {Link} link */
  async #loginAgain(link) {
    const identity = this.#identity;
    if (identity) {
      const credentials = typeof identity === "function" ? await identity() : identity;
      await this.#greet(link, SESSION.login, { ...credentials, create: undefined });
    } else {
      this.#forget();
      this.#goOnline();
    }
  }

  /**
   * @param {Link} via
   * @param {number} action
   * @param {object} data
   */
  #greet(via, action, data) {
    /** @param {any} welcome */
    const accept = (welcome) => {
      const hasLostPushes = action === SESSION.login || welcome.resync === true;
      this.#begin(welcome, hasLostPushes);
      this.#goOnline();
      if (hasLostPushes) {
        this.#observer.onResync();
      }
    };
    return this.#requests.ask(
      { type: SESSION.type, action, data: this.#withDeltas(data) },
      { via, accept },
    );
  }

  /** @param {object} data of a login or a resume */
  #withDeltas(data) {
    return this.#settings.jsonState ? data : { ...data, deltas: DELTAS };
  }

  /**
   * @param {{
   *   player: string, resume: string, rooms: string[], room_info?: RoomInfo[], ended?: string[],
   *   heartbeat_ms: number, datagrams?: string[]
   * }} welcome
   * @param {boolean} isAfresh
   */
  #begin(welcome, isAfresh) {
    this.player = welcome.player;
    this.#token = welcome.resume;
    this.#seq = isAfresh ? 0 : this.#seq;
    this.#heartbeat = welcome.heartbeat_ms;
    if (this.status === "online") {
      this.#link.beatEvery(this.#heartbeat);
    }
    this.#useDatagrams(welcome.datagrams ?? []);
    const rooms = welcome.room_info ?? welcome.rooms.map((room) => ({ room }));
    this.#observer.onSeats(rooms, welcome.ended ?? [], isAfresh);
  }

  /** @param {string[]} offered */
  #useDatagrams(offered) {
    const via = this.#link;
    const data = { transport: "webtransport" };
    via.closeDatagrams();
    if (
      this.#settings.datagrams &&
      "WebTransport" in globalThis &&
      offered.includes(data.transport)
    ) {
      via.openDatagrams(() =>
        this.#requests.ask({ type: SESSION.type, action: SESSION.ticket, data }, { via }),
      );
    }
  }

  #forget() {
    this.#link.closeDatagrams();
    this.player = this.#token = undefined;
    this.#observer.onSeats([], [], true);
  }

  #goOnline() {
    if (this.status === "closed") {
      return; // By a listener that has just been told of a lost room.
    }
    clearTimeout(this.#patience);
    this.#link.beatEvery(this.#heartbeat);
    this.#requests.attach(this.#link);
    this.#setStatus("online");
  }

  /**
   * @param {Status} status
   * @param {TactusError} [cause]
   */
  #setStatus(status, cause) {
    this.status = status;
    this.#observer.onStatus(status, cause);
  }
}
