import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback proxy in front of a server, which a test can break in the ways that networks do. */
export class Cable {
  port = 0;
  /** What the server has said to deafened connections. */
  lost = "";
  #isCut = false;
  /** @type {Set<{ near: import("node:net").Socket, far: import("node:net").Socket }>} */
  #lines = new Set();
  #listener;

  /** @param {{ port: number }} server */
  constructor(server) {
    this.#listener = createServer({ noDelay: true }, (near) => {
      if (this.#isCut) {
        near.destroy();
        return;
      }
      const line = { near, far: connect({ port: server.port, host: "127.0.0.1", noDelay: true }) };
      this.#lines.add(line);
      near.pipe(line.far).pipe(near);
      for (const socket of [near, line.far]) {
        socket.on("error", () => [near, line.far].forEach((end) => end.destroy()));
      }
    });
  }

  /**
   * Lays a cable for the length of a test.
   *
   * @param {import("node:test").TestContext} test
   * @param {{ port: number }} server
   */
  static async to(test, server) {
    const cable = new Cable(server);
    await once(cable.#listener.listen(0, "127.0.0.1"), "listening");
    cable.port = /** @type {import("node:net").AddressInfo} */ (cable.#listener.address()).port;
    test.after(() => {
      cable.cut();
      cable.#listener.close();
    });
    return cable;
  }

  get url() {
    return `ws://127.0.0.1:${this.port}/ws`;
  }

  /** Ends every connection, and refuses new ones until it is mended. */
  cut() {
    this.#isCut = true;
    for (const { near, far } of this.#lines) {
      near.destroy();
      far.destroy();
    }
    this.#lines.clear();
  }

  mend() {
    this.#isCut = false;
  }

  /** The connections so far stay open, but nothing from the server gets through them. */
  deafen() {
    for (const { near, far } of this.#lines) {
      far.unpipe(near);
      far.on("data", (bytes) => (this.lost += bytes)).resume();
    }
  }
}
