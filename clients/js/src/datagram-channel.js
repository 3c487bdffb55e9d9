import { Fragments } from "./fragments.js";
import { Packets } from "./packets.js";
import { BINARY } from "./protocol.js";

/**
 * @typedef {object} Observer
 * @property {(message: Uint8Array) => void} onMessage a state or a transient push
 * @property {() => Uint8Array[]} acknowledge gives the acknowledgements that are due
 * @property {() => void} onFlowChange
 * @property {() => boolean} isInTickingRoom
 */

/**
 * @typedef {object} Path
 * @property {(packet: Uint8Array) => void} send
 * @property {() => void} close
 */

/**
 * It also tells whether timers may come a second late, as they do in a hidden tab.
 *
 * @typedef {import("./time.js").Time & { isThrottled: () => boolean }} Clock
 */

const PING_INTERVAL = 100;
const QUIET_IN_TICKING_ROOM = 200;
const QUIET_OUTSIDE = 5000;
/** Long enough for the next input to carry the answer, which saves a packet. */
const ANSWER_DELAY = 60;

// Time alone proves no silence: a hidden or stalled tab may have sent one ping, and lost it.
const STOP_FLOWING = { millis: 700, pings: 5 };
const GIVE_UP = { millis: 5000, pings: 10 };

/** The client's end of a datagram channel. It answers, pings, and knows whether datagrams flow. */
export class DatagramChannel {
  isFlowing = false;
  #packets = new Packets();
  #fragments = new Fragments();
  #path;
  #observer;
  #clock;
  #isClosed = false;
  #lastPushPacket = 0;
  #answeredAt = -Infinity;
  #pings = { unanswered: 0, firstAt: 0, lastAt: 0 };
  #answerDueAt = Infinity;
  #timer = { at: Infinity, cancel() {} };

  /**
   * Call `wake` to begin.
   *
   * @param {Path} path
   * @param {Observer} observer
   * @param {Clock} clock
   */
  constructor(path, observer, clock) {
    this.#path = path;
    this.#observer = observer;
    this.#clock = clock;
  }

  get roundTrip() {
    return Math.ceil(this.#packets.roundTrip);
  }

  get loss() {
    return this.#packets.loss;
  }

  /** @param {Uint8Array} message one that fits in a packet */
  send(message) {
    this.#transmit([message, ...this.#observer.acknowledge()]);
  }

  /** @param {Uint8Array} packet dropped if it is malformed */
  receive(packet) {
    const now = this.#clock.now();
    let read;
    try {
      read = this.#packets.read(packet, now);
    } catch {
      return;
    }
    if (read.isAnswer) {
      this.#noteAnswer(now);
    }
    for (const message of read.messages) {
      const delay = this.#clock.isThrottled() ? 0 : ANSWER_DELAY;
      this.#answerDueAt = Math.min(this.#answerDueAt, now + delay);
      this.#deliver(message, read.number);
    }
    this.wake();
  }

  /** Does what is due. Call it when the player may have entered a room that ticks. */
  wake() {
    const now = this.#clock.now();
    if (this.#hasWaited(GIVE_UP, now)) {
      this.close();
    } else if (this.#hasWaited(STOP_FLOWING, now)) {
      this.#setFlowing(false);
    }
    if (this.#isClosed) {
      return;
    }
    if (now >= this.#answerDueAt) {
      this.#transmit(this.#observer.acknowledge());
    }
    if (now >= this.#pingDueAt()) {
      this.#transmit([]);
    }
    this.#wakeBy(Math.min(this.#answerDueAt, this.#pingDueAt()), now);
  }

  close() {
    if (!this.#isClosed) {
      this.#isClosed = true;
      this.#timer.cancel();
      this.#path.close();
      this.#setFlowing(false);
    }
  }

  /** @param {number} now */
  #noteAnswer(now) {
    this.#answeredAt = now;
    this.#pings.unanswered = 0;
    if (!this.isFlowing && !this.#isClosed) {
      this.#transmit([]); // This answers the server, so that they flow on its side too.
      this.#setFlowing(true);
    }
  }

  /**
   * @param {Uint8Array} part a message, or a fragment of one
   * @param {number} packet its packet's number
   */
  #deliver(part, packet) {
    const message = part[0] === BINARY.fragment ? this.#fragments.add(part) : part;
    if (this.#isClosed) {
      return;
    }
    if (message?.[0] === BINARY.stateOnBaseline) {
      this.#observer.onMessage(message);
    } else if (message?.[0] === BINARY.transientPush && packet >= this.#lastPushPacket) {
      this.#lastPushPacket = packet;
      this.#observer.onMessage(message);
    }
  }

  /** @param {Uint8Array[]} messages none for a ping */
  #transmit(messages) {
    const now = this.#clock.now();
    if (messages.length === 0) {
      const { unanswered, firstAt } = this.#pings;
      this.#pings = {
        unanswered: unanswered + 1,
        firstAt: unanswered ? firstAt : now,
        lastAt: now,
      };
    }
    this.#answerDueAt = Infinity;
    do {
      this.#path.send(this.#packets.write(messages, now));
    } while (messages.length > 0);
  }

  #pingDueAt() {
    if (this.#pings.unanswered > 0) {
      return this.#pings.lastAt + PING_INTERVAL;
    }
    const quiet = this.#observer.isInTickingRoom() ? QUIET_IN_TICKING_ROOM : QUIET_OUTSIDE;
    return this.#answeredAt + quiet;
  }

  /**
   * @param {{ millis: number, pings: number }} limit
   * @param {number} now
   */
  #hasWaited({ millis, pings }, now) {
    const { unanswered, firstAt } = this.#pings;
    return unanswered >= pings && now - firstAt >= Math.max(millis, 2 * this.#packets.roundTrip);
  }

  /**
   * @param {number} at
   * @param {number} now
   */
  #wakeBy(at, now) {
    if (at < this.#timer.at) {
      this.#timer.cancel();
      const cancel = this.#clock.after(at - now, () => {
        this.#timer.at = Infinity;
        this.wake();
      });
      this.#timer = { at, cancel };
    }
  }

  /** @param {boolean} isFlowing */
  #setFlowing(isFlowing) {
    if (this.isFlowing !== isFlowing) {
      this.isFlowing = isFlowing;
      this.#observer.onFlowChange();
    }
  }
}
