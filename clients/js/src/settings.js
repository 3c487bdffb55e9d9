/**
 * Times are in milliseconds.
 *
 * @typedef {object} Options
 * @property {new (url: string) => unknown} [WebSocket] for a Node that has none: that of `ws`
 * @property {boolean} [jsonState] asks for state as JSON, which a browser's tools can show
 * @property {boolean} [datagrams] false keeps everything on the WebSocket
 * @property {number} [requestTimeout] how long a request may take, time offline included
 * @property {number} [silenceTimeout] how long a connect or a ping may go unanswered
 * @property {number} [firstBackoff] the longest wait before the first try to reconnect
 * @property {number} [maxBackoff] where the doubling of that wait stops
 * @property {number} [giveUpAfter] how long to be offline before closing
 * @property {number} [maxPending] how many requests may be unanswered
 * @property {number} [maxFrameBytes] the server's `limits.max_frame_bytes`
 * @property {number} [maxUnsentBytes] how much may wait in the socket
 */

/** @typedef {Required<Options>} Settings */

const LIMITS = {
  requestTimeout: 15_000,
  silenceTimeout: 10_000,
  firstBackoff: 250,
  maxBackoff: 5_000,
  giveUpAfter: 300_000,
  maxPending: 64, // A room remembers as many keys, so all of them are safe to send again.
  maxFrameBytes: 262_144,
  maxUnsentBytes: 1_048_576,
};

/** A longer timer would fire at once. */
const HIGHEST = 2 ** 31 - 1;

/**
 * @param {Options} options
 * @returns {Settings}
 */
export function settingsOf({
  WebSocket = globalThis.WebSocket,
  jsonState = false,
  datagrams = true,
  ...limits
}) {
  if (!WebSocket) {
    throw new TypeError(
      'This runtime has no WebSocket; pass that of "ws" as the option WebSocket.',
    );
  }
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(LIMITS, name)) {
      throw new TypeError(`There is no option ${name}.`);
    }
    checkLimit(name, value);
  }
  return { WebSocket, jsonState, datagrams, ...LIMITS, ...Object.fromEntries(given) };
}

/**
 * @param {string} name
 * @param {number} value
 */
export function checkLimit(name, value) {
  if (!(typeof value === "number" && value >= 1 && value <= HIGHEST)) {
    throw new RangeError(`${name} must be from 1 to ${HIGHEST}, not ${value}.`);
  }
}

/** The WebSocket of the server that this page came from. */
export function pageUrl() {
  if (!globalThis.location) {
    throw new TypeError("Outside a page, a Client needs a URL such as ws://127.0.0.1:15889/ws.");
  }
  return `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws`;
}
