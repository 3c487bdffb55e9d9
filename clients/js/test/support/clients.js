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
