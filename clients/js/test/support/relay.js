import { createSocket } from "node:dgram";
import { once } from "node:events";
import { randomBelow } from "./random.js";

/** A loopback relay in front of a datagram listener, which loses what a test says. */
export class Relay {
  /** The listener's port. */
  target = 0;
  /** The percentage that is lost, in each direction. */
  loss = 0;
  #below = randomBelow(17);
  #near = createSocket("udp4");
  /** @type {Map<number, import("node:dgram").Socket>} By the client's port. */
  #far = new Map();

  static async open() {
    const relay = new Relay();
    relay.#near.on("message", (bytes, { port }) => {
      relay.#forward(bytes, relay.#far.get(port) ?? relay.#socketFor(port), relay.target);
    });
    await once(relay.#near.bind(0, "127.0.0.1"), "listening");
    return relay;
  }

  get port() {
    return this.#near.address().port;
  }

  /** From now on the listener sees each client at a new address, as when a NAT forgets them. */
  changeAddresses() {
    this.#far.forEach((socket) => socket.close());
    this.#far.clear();
  }

  close() {
    this.changeAddresses();
    this.#near.close();
  }

  /** @param {number} client its port */
  #socketFor(client) {
    const socket = createSocket("udp4", (bytes) => this.#forward(bytes, this.#near, client));
    this.#far.set(client, socket.bind(0, "127.0.0.1"));
    return socket;
  }

  /**
   * @param {Buffer} bytes
   * @param {import("node:dgram").Socket} via
   * @param {number} port
   */
  #forward(bytes, via, port) {
    if (this.#below(100) >= this.loss) {
      via.send(bytes, port, "127.0.0.1", () => {});
    }
  }
}
