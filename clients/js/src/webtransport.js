/**
 * @typedef {object} Ticket
 * @property {string} [host]
 * @property {number} port
 * @property {string} ticket
 * @property {string[]} [hashes] of the certificates that a node has made itself, in base64
 */

/** A burst of fragments must fit, and browsers keep as few as one datagram by default. */
const MAX_UNREAD_PACKETS = 64;
const MAX_UNSENT_PACKETS = 16;

/** A WebTransport session, as a path for packets. */
export class WebTransportPath {
  #session;
  /** @type {WritableStreamDefaultWriter<Uint8Array>} */
  #writer;

  /**
   * Starts to connect.
   *
   * @param {Ticket} ticket
   * @param {string} connectionHost
   */
  constructor({ host = "", port, ticket, hashes }, connectionHost) {
    const name = host.includes(":") ? `[${host}]` : host || connectionHost;
    this.#session = new WebTransport(`https://${name}:${port}/${ticket}`, {
      congestionControl: "low-latency",
      serverCertificateHashes: hashes?.map((hash) => ({
        algorithm: "sha-256",
        value: Uint8Array.from(atob(hash), (letter) => letter.charCodeAt(0)),
      })),
    });
    this.#session.ready.catch(() => {});
    /** Fulfilled when the session has ended, however it did. */
    this.ended = this.#session.closed.catch(() => {});
    // The standard has renamed both of these members, and browsers have one name or the other.
    const datagrams = Object.assign(/** @type {any} */ (this.#session.datagrams), {
      incomingHighWaterMark: MAX_UNREAD_PACKETS,
      incomingMaxBufferedDatagrams: MAX_UNREAD_PACKETS,
    });
    this.#writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  }

  get ready() {
    return this.#session.ready;
  }

  /**
   * Settles when the session ends.
   *
   * @param {(packet: Uint8Array) => void} receive
   */
  async readEach(receive) {
    const reader = this.#session.datagrams.readable.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      receive(next.value);
    }
  }

  /** @param {Uint8Array} packet dropped if too many wait */
  send(packet) {
    if ((this.#writer.desiredSize ?? 0) > -MAX_UNSENT_PACKETS) {
      this.#writer.write(packet).catch(() => {});
    }
  }

  close() {
    try {
      this.#session.close();
    } catch {
      // Some browsers refuse to close a session that has failed.
    }
  }
}
