import { Datagrams } from "./datagrams.js";
import { parse } from "./json.js";
import { MAX_MESSAGE_BYTES } from "./packets.js";
import { BINARY, PING_INDEX, SESSION } from "./protocol.js";
import { StateDecoder } from "./state-decoder.js";

/** @import { Envelope } from "./protocol.js" */

/**
 * @typedef {object} Observer
 * @property {() => void} onOpen
 * @property {(envelope: Envelope) => void} onEnvelope
 * @property {(update: import("./state-decoder.js").Update) => void} onState
 * @property {(cause: string) => void} onBadMessage the link is dropped next
 * @property {(millis: number) => void} onRoundTrip
 * @property {(cause: string) => void} onLost
 * @property {() => void} onFlowChange datagrams have begun to flow, or have stopped
 * @property {() => boolean} isInTickingRoom
 * @property {() => number | undefined} seq the last push seen, for the server to forget
 */

/**
 * Node's sockets can deliver several messages in one task. Each gets its own, as in a browser, so
 * that code which awaits a reply can subscribe before the next push is handled.
 *
 * @type {(task: () => void) => unknown}
 */
const inOwnTask = globalThis.setImmediate ?? ((task) => task());

const UTF8 = new TextDecoder();

/**
 * One WebSocket, its heartbeat, and the datagrams beside it. Once lost or closed, it tells its
 * observer nothing more.
 */
export class Link {
  #url;
  #socket;
  #settings;
  #observer;
  #states = new StateDecoder();
  /** @type {Datagrams | undefined} */
  #datagrams;
  #ended = false;
  #beatMillis = Infinity;
  #lastBeat = 0;
  /** @type {number | undefined} */
  #pingedAt;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #heartbeat;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #silence;

  /**
   * @param {string} url
   * @param {import("./settings.js").Settings} settings
   * @param {Observer} observer
   */
  constructor(url, settings, observer) {
    this.#url = url;
    this.#settings = settings;
    this.#observer = observer;
    const socket = /** @type {WebSocket} */ (new settings.WebSocket(url));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#hear(observer.onOpen);
    socket.onmessage = ({ data }) => this.#hear(() => this.#receive(data));
    socket.onclose = () => this.#hear(() => this.drop("the connection closed"));
    socket.onerror = (event) =>
      this.#hear(() => this.drop(/** @type {ErrorEvent} */ (event).message || "a network error"));
    this.#expectAnswer();
  }

  /** Whether the link is alive, and the socket's buffer has room. */
  get isWritable() {
    return !this.#ended && this.#socket.bufferedAmount < this.#settings.maxUnsentBytes;
  }

  /** @param {string} text */
  send(text) {
    this.#socket.send(text);
  }

  /** The datagram channel, while datagrams flow. */
  get flowing() {
    return this.#datagrams?.flowing;
  }

  /** The longest message that fits in a packet; 0 while datagrams don't flow. */
  get maxDatagramBytes() {
    return this.flowing ? MAX_MESSAGE_BYTES : 0;
  }

  /**
   * Sends a binary message now or never, and gives whether it did.
   *
   * @param {Uint8Array<ArrayBuffer>} message
   * @param {"packet" | "connection"} via a packet takes up to `maxDatagramBytes`, and may be lost
   */
  sendBinary(message, via) {
    if (via === "packet" && message.length <= this.maxDatagramBytes) {
      this.flowing?.send(message);
    } else if (via === "connection" && this.isWritable) {
      this.#socket.send(message);
    } else {
      return false;
    }
    return true;
  }

  /**
   * Keeps a datagram channel open from now on.
   *
   * @param {() => Promise<import("./webtransport.js").Ticket>} askForTicket
   */
  openDatagrams(askForTicket) {
    const { hostname } = new URL(this.#url, globalThis.location?.href);
    this.#datagrams = new Datagrams(hostname, askForTicket, {
      onMessage: (message) => this.#guard(() => this.#receiveDatagram(message)),
      acknowledge: () => this.#states.acknowledge(),
      onFlowChange: this.#observer.onFlowChange,
      isInTickingRoom: this.#observer.isInTickingRoom,
    });
  }

  closeDatagrams() {
    this.#datagrams?.close();
    this.#datagrams = undefined;
  }

  /**
   * Pings now, and then at each interval.
   *
   * @param {number} millis
   */
  beatEvery(millis) {
    clearInterval(this.#heartbeat);
    this.#beatMillis = millis;
    this.#heartbeat = setInterval(() => this.#ping(), millis);
    this.#ping();
  }

  /** @param {string} room one that has ended */
  forgetState(room) {
    this.#states.forget(room);
  }

  /** @param {string} cause */
  drop(cause) {
    if (!this.#ended) {
      this.close();
      this.#observer.onLost(cause);
    }
  }

  close() {
    this.#ended = true;
    clearInterval(this.#heartbeat);
    clearTimeout(this.#silence);
    this.closeDatagrams();
    this.#socket.close();
  }

  /** @param {() => void} handle */
  #hear(handle) {
    inOwnTask(() => {
      if (this.#ended) {
        return;
      }
      clearTimeout(this.#silence);
      this.#silence = undefined;
      this.#guard(handle);
      this.#datagrams?.wake();
    });
  }

  /** @param {() => void} handle */
  #guard(handle) {
    try {
      handle();
    } catch (failure) {
      const cause = `a message made no sense: ${/** @type {Error} */ (failure).message}`;
      this.#observer.onBadMessage(cause);
      this.drop(cause); // A resume brings whole state.
    }
  }

  /** @param {string | ArrayBuffer} message */
  #receive(message) {
    if (typeof message === "string") {
      this.#receiveEnvelope(parse(message));
      return;
    }
    const bytes = new Uint8Array(message);
    this.#receiveState(bytes);
    if (bytes[0] === BINARY.stateOnBaseline) {
      this.#states.acknowledge().forEach((each) => this.sendBinary(each, "connection"));
    }
  }

  /** @param {Uint8Array} message */
  #receiveDatagram(message) {
    if (message[0] === BINARY.transientPush) {
      this.#receiveEnvelope(parse(UTF8.decode(message.subarray(1))));
    } else {
      this.#receiveState(message);
    }
  }

  /** @param {Uint8Array} message */
  #receiveState(message) {
    this.#pingIfOverdue();
    const update = this.#decode(message);
    if (update) {
      this.#observer.onState(update);
    }
  }

  /** @param {Uint8Array} frame */
  #decode(frame) {
    try {
      return this.#states.read(frame);
    } catch (cause) {
      throw new Error(`in a state frame, ${/** @type {Error} */ (cause).message}`, { cause });
    }
  }

  /** @param {Envelope} envelope */
  #receiveEnvelope(envelope) {
    if (envelope.index !== PING_INDEX) {
      this.#pingIfOverdue();
      this.#observer.onEnvelope(envelope);
      return;
    }
    if (envelope.code === 200 && this.#pingedAt !== undefined) {
      this.#sendPing({ echo: envelope.data.time });
      this.#observer.onRoundTrip(Math.ceil(performance.now() - this.#pingedAt));
    }
    this.#pingedAt = undefined;
  }

  /** A hidden tab's timers may fire only once a minute, but its messages still come on time. */
  #pingIfOverdue() {
    if (performance.now() - this.#lastBeat > 2 * this.#beatMillis) {
      this.#ping();
    }
  }

  #ping() {
    this.#lastBeat = performance.now();
    if (this.#pingedAt === undefined) {
      this.#pingedAt = this.#lastBeat;
      this.#sendPing({ seq: this.#observer.seq() }, PING_INDEX);
    }
    this.#expectAnswer();
  }

  /**
   * @param {object} data
   * @param {number} [index]
   */
  #sendPing(data, index) {
    this.send(JSON.stringify({ type: SESSION.type, action: SESSION.ping, index, data }));
  }

  /** Silence counts from a ping, since a quiet server says nothing unasked. */
  #expectAnswer() {
    const { silenceTimeout } = this.#settings;
    this.#silence ??= setTimeout(
      () => this.drop(`no answer in ${silenceTimeout} ms`),
      silenceTimeout,
    );
  }
}
