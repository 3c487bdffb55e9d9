/**
 * A request, a reply, a failure or a push. Only replies and failures have a `code`.
 *
 * @typedef {object} Envelope
 * @property {number} type
 * @property {number} action
 * @property {number} [index]
 * @property {string} [key]
 * @property {string} [room]
 * @property {number} [seq]
 * @property {number} [code]
 * @property {string} [reason]
 * @property {string} [msg]
 * @property {any} [data]
 */

export const SESSION = {
  type: 1001,
  ping: 1,
  login: 2,
  resume: 3,
  logout: 4,
  link: 5,
  ticket: 6,
  kicked: 100,
  announcement: 101,
};

/** The version of binary state that a login or a resume asks for. */
export const DELTAS = 1;

/** The first byte of a binary message. */
export const BINARY = {
  frame: 0,
  frameWithProgress: 1,
  stateOnBaseline: 2,
  acknowledgement: 3,
  inputs: 4,
  transientPush: 6,
  fragment: 7,
};

export const ROOMS = {
  type: 1002,
  joinOrCreate: 1,
  create: 2,
  join: 3,
  leave: 4,
  list: 5,
  control: 6,
  state: 100,
  patch: 101,
  closed: 102,
  position: 103,
  paused: 104,
  inputRefused: 106,
};

export const IN_ROOM = 1003;

export const MATCHMAKER = { type: 1004, queue: 1, cancel: 2, found: 100, ended: 101 };

/** Pings use this index, and requests all the others. */
export const PING_INDEX = 2 ** 31 - 1;
