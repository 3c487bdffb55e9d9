import { WebSocket } from "ws";
import { Client } from "../../src/tactus.js";

/** @import { TestContext } from "node:test" */
/** @import { Options } from "../../src/tactus.js" */

/**
 * A client for the length of a test.
 *
 * @param {TestContext} test
 * @param {{ url: string }} to
 * @param {Options} [options]
 */
export function connect(test, to, options) {
  const patient = { requestTimeout: 60_000, firstBackoff: 20, maxBackoff: 100 };
  const client = new Client(to.url, { WebSocket, ...patient, ...options });
  test.after(() => client.close());
  return client;
}

/**
 * As `connect`, and logged in as a new guest.
 *
 * @param {TestContext} test
 * @param {{ url: string }} to
 * @param {Options} [options]
 */
export async function guest(test, to, options) {
  const client = connect(test, to, options);
  await client.login();
  return client;
}

/**
 * A list that fills with what a subscription hears.
 *
 * @template T
 * @param {(listener: (value: T) => void) => unknown} subscribe
 */
export function heard(subscribe) {
  /** @type {T[]} */
  const values = [];
  subscribe((value) => values.push(value));
  return values;
}

/** A WebSocket for a client's options, and the count of each form of state that has come on it. */
export function tapped() {
  const seen = { wholeFrames: 0, deltas: 0, states: 0, patches: 0 };
  class Tapped extends WebSocket {
    /** @param {string} url */
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        if (data instanceof ArrayBuffer) {
          seen[new Uint8Array(data)[3] < 128 ? "deltas" : "wholeFrames"]++;
        } else {
          const { type, action } = JSON.parse(`${data}`);
          seen.states += Number(type === 1002 && action === 100);
          seen.patches += Number(type === 1002 && action === 101);
        }
      });
    }
  }
  return { WebSocket: Tapped, seen };
}
