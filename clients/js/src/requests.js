import { TactusError } from "./error.js";
import { stringify } from "./json.js";
import { PING_INDEX } from "./protocol.js";
import { checkLimit } from "./settings.js";

/** @import { Link } from "./link.js" */
/** @import { Envelope } from "./protocol.js" */

/**
 * @typedef {object} Handling
 * @property {number} [timeout] in place of the setting `requestTimeout`
 * @property {boolean} [repeatable] whether it is safe to send twice, even with no key
 * @property {(data: any) => unknown} [accept] makes the result, before the next message is read
 * @property {Link} [via] a link that isn't ready for other requests; `maxPending` doesn't apply
 */

/**
 * @typedef {object} Pending
 * @property {string} text
 * @property {boolean} isSent
 * @property {boolean} isRepeatable
 * @property {(data: unknown) => void} succeed
 * @property {(failure: TactusError) => void} fail
 */

/** What goes out. A request waits here, across links, until its answer or its deadline. */
export class Requests {
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  /** @type {Link | undefined} */
  #link;
  /** @type {TactusError | undefined} */
  #closed;
  #lastIndex = 0;
  #settings;

  /** @param {import("./settings.js").Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  /** The link, while the client is online. Each connection has a new one. */
  get link() {
    return this.#link;
  }

  /**
   * @param {Envelope} envelope
   * @param {Handling} [handling]
   * @returns {Promise<any>}
   */
  ask(envelope, { timeout = this.#settings.requestTimeout, repeatable, accept, via } = {}) {
    return new Promise((resolve, reject) => {
      checkLimit("timeout", timeout);
      this.#checkRoom(via);
      const index = (this.#lastIndex = (this.#lastIndex % (PING_INDEX - 1)) + 1);
      const forget = () => {
        clearTimeout(deadline);
        this.#pending.delete(index);
      };
      /** @type {Pending} */
      const request = {
        text: this.#encode({ ...envelope, index }),
        isSent: false,
        isRepeatable: repeatable || envelope.key !== undefined,
        succeed(data) {
          resolve(accept ? accept(data) : data);
          forget();
        },
        fail(failure) {
          reject(failure);
          forget();
        },
      };
      const deadline = setTimeout(() => request.fail(late(envelope, timeout)), timeout);
      this.#pending.set(index, request);
      transmit(request, via ?? this.#link);
    });
  }

  /**
   * Sends a message now or never, and gives whether it did.
   *
   * @param {Envelope} envelope
   */
  tell(envelope) {
    const text = this.#encode(envelope);
    if (!this.#link?.isWritable) {
      return false;
    }
    this.#link.send(text);
    return true;
  }

  /** @param {Envelope} answer */
  settle(answer) {
    const request = this.#pending.get(answer.index ?? 0);
    if (answer.code === 200) {
      request?.succeed(answer.data);
    } else {
      request?.fail(failureOf(answer));
    }
  }

  /**
   * Sends all that waits, oldest first.
   *
   * @param {Link} link
   */
  attach(link) {
    this.#link = link;
    for (const request of this.#pending.values()) {
      if (!request.isSent) {
        transmit(request, link);
      }
    }
  }

  /** Fails the requests that may have been applied and aren't safe to repeat. */
  detach() {
    this.#link = undefined;
    for (const request of this.#pending.values()) {
      if (request.isSent && !request.isRepeatable) {
        const message = "The connection was lost; the request may have been applied.";
        request.fail(new TactusError(503, "disconnected", message));
      }
      request.isSent = false;
    }
  }

  /** @param {TactusError} why */
  close(why) {
    this.#link = undefined;
    this.#closed = why;
    this.#pending.forEach((request) => request.fail(why));
  }

  /** @param {Link | undefined} via */
  #checkRoom(via) {
    const { maxPending } = this.#settings;
    if (this.#closed) {
      throw this.#closed;
    }
    if (!via && this.#pending.size >= maxPending) {
      throw new TactusError(429, "too_many_pending", `${maxPending} requests are unanswered.`);
    }
  }

  /** @param {Envelope} envelope */
  #encode(envelope) {
    const { maxFrameBytes } = this.#settings;
    const text = stringify(envelope);
    const mayBeOver = text.length * 3 > maxFrameBytes;
    if (mayBeOver && new TextEncoder().encode(text).length > maxFrameBytes) {
      throw new TactusError(400, "too_large", `A message has at most ${maxFrameBytes} bytes.`);
    }
    return text;
  }
}

/** @param {Envelope} answer */
export function failureOf({ code = 500, reason = "", msg = reason }) {
  return new TactusError(code, reason, msg);
}

/**
 * @param {Pending} request
 * @param {Link | undefined} link
 */
function transmit(request, link) {
  if (link?.isWritable) {
    request.isSent = true;
    link.send(request.text);
  } else if (link) {
    request.fail(new TactusError(503, "congested", "The connection takes no more data."));
  }
}

/**
 * @param {Envelope} envelope
 * @param {number} timeout
 */
function late({ type, action }, timeout) {
  return new TactusError(504, "timeout", `No answer to ${type}/${action} in ${timeout} ms.`);
}
