import { TactusError } from "./error.js";
import { MATCHMAKER } from "./protocol.js";

/**
 * @typedef {object} Wish
 * @property {unknown} [options]
 * @property {unknown} [join]
 * @property {number} [min_players]
 * @property {number} [max_players]
 * @property {Record<string, string>} [attributes]
 * @property {number} [rating]
 * @property {AbortSignal} [signal] cancels the ticket
 */

/**
 * Queues a ticket, and gives the id of the room in which a seat is then reserved.
 *
 * @param {import("./client.js").Client} client
 * @param {(listener: () => void) => () => void} onAfresh hears a login, a logout or a resync
 * @param {string} kind
 * @param {Wish} wish
 * @returns {Promise<string>}
 */
export function awaitMatch(client, onAfresh, kind, { signal, ...wish }) {
  const { type, queue, cancel, found, ended } = MATCHMAKER;
  /** @type {(() => void)[]} */
  let subscriptions = [];
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    /** @type {string | undefined} */
    let ticket;
    /** @param {string} reason */
    const unmatched = (reason) =>
      reject(new TactusError(422, reason, `The ticket ended unmatched: ${reason}.`));
    const abort = () => {
      client.request(type, cancel).catch(() => {}); // A lost connection ends the ticket too.
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    subscriptions = [
      () => signal?.removeEventListener("abort", abort),
      client.onPush(type, found, (match) => match.ticket === ticket && resolve(match.room)),
      client.onPush(type, ended, (end) => end.ticket === ticket && unmatched(end.reason)),
      onAfresh(() => ticket && unmatched("disconnected")),
      client.onStatus((status, cause) => status === "closed" && reject(cause)),
    ];
    client.request(type, queue, { kind, ...wish }).then((reply) => (ticket = reply.ticket), reject);
  }).finally(() => subscriptions.forEach((unsubscribe) => unsubscribe()));
}
