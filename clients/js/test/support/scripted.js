import { once } from "node:events";
import { WebSocketServer } from "ws";
import { guest } from "./clients.js";
import { until } from "./until.js";

/**
 * A client in room 42 of a server that answers every request alike, and pushes what a test says.
 *
 * @param {import("node:test").TestContext} test
 * @param {import("../../src/tactus.js").Options} [options]
 */
export async function scripted(test, options) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  test.after(() => server.close());
  await once(server, "listening");
  /** @type {any[]} The data of each login and resume. */
  const greetings = [];
  /** @type {import("ws").WebSocket} */
  let socket;
  server.on("connection", (opened) => {
    socket = opened;
    opened.on("message", (text) => {
      const { type, action, index, data } = JSON.parse(`${text}`);
      if (type === 1001 && action !== 1) {
        greetings.push(data);
      }
      const reply = { player: "p", resume: "t", rooms: [], heartbeat_ms: 60_000, room: "42" };
      if (index) {
        opened.send(JSON.stringify({ type, action, index, code: 200, data: reply }));
      }
    });
  });
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const client = await guest(test, { url: `ws://127.0.0.1:${port}` }, options);
  return {
    client,
    greetings,
    room: await client.join("42"),

    /** Ends once the client has handled it. @param {Buffer | object} message */
    async say(message) {
      socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
      await client.request(7, 1);
    },

    /** Ends once the client has resumed. @param {Buffer} [frame] a bad one; by default, a cut */
    async disrupt(frame) {
      const before = greetings.length;
      if (frame) {
        socket.send(frame);
      } else {
        socket.terminate();
      }
      await until(() => greetings.length > before);
      await client.request(7, 1);
    },
  };
}
