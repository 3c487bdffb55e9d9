import { DatagramChannel } from "./datagram-channel.js";
import { REAL_TIME } from "./time.js";
import { WebTransportPath } from "./webtransport.js";

/** @import { Clock, Observer } from "./datagram-channel.js" */
/** @import { Ticket } from "./webtransport.js" */

const TICKET_LIFE = 10_000;
const FIRST_BACKOFF = 2000;
const MAX_BACKOFF = 60_000;

/** @type {Clock} */
const SYSTEM_CLOCK = { ...REAL_TIME, isThrottled: () => globalThis.document?.hidden ?? false };

/**
 * Keeps a datagram channel open for one login on one connection. It reports no failure, since the
 * connection carries everything meanwhile.
 */
export class Datagrams {
  /** @type {DatagramChannel | undefined} */
  #channel;
  #host;
  #askForTicket;
  #observer;
  #clock;
  #isClosed = false;
  #backoff = FIRST_BACKOFF;
  /** Stops the handshake or the wait that is under way. */
  #interrupt = () => {};

  /**
   * @param {string} host that of the connection
   * @param {() => Promise<Ticket>} askForTicket
   * @param {Observer} observer
   */
  constructor(host, askForTicket, observer, clock = SYSTEM_CLOCK) {
    this.#host = host;
    this.#askForTicket = askForTicket;
    this.#observer = observer;
    this.#clock = clock;
    this.#tryOnce();
  }

  /** The channel, while datagrams flow on it. */
  get flowing() {
    return this.#channel?.isFlowing ? this.#channel : undefined;
  }

  wake() {
    this.#channel?.wake();
  }

  close() {
    this.#isClosed = true;
    this.#channel?.close();
    this.#interrupt();
  }

  async #tryOnce() {
    const startedAt = this.#clock.now();
    await this.#useChannel().catch(() => {});
    if (this.#isClosed) {
      return;
    }
    // A path that fails soon after each handshake would otherwise stall the game again and again.
    if (this.#clock.now() - startedAt > MAX_BACKOFF) {
      this.#backoff = FIRST_BACKOFF;
    }
    this.#interrupt = this.#clock.after(this.#backoff, () => this.#tryOnce());
    this.#backoff = Math.min(MAX_BACKOFF, 2 * this.#backoff);
  }

  /** Settles when the channel has ended, or has failed to open. */
  async #useChannel() {
    const ticket = await this.#askForTicket();
    if (this.#isClosed) {
      return;
    }
    const path = new WebTransportPath(ticket, this.#host);
    this.#interrupt = () => path.close();
    await path.ready.finally(this.#clock.after(TICKET_LIFE, () => path.close()));
    const channel = (this.#channel = new DatagramChannel(path, this.#observer, this.#clock));
    try {
      channel.wake();
      await Promise.race([path.readEach((packet) => channel.receive(packet)), path.ended]);
    } finally {
      channel.close();
    }
  }
}
