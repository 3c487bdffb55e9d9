export { Client } from "./client.js";
export { TactusError } from "./error.js";

/** @typedef {import("./settings.js").Options} Options */
/** @typedef {import("./session.js").Status} Status */
/** @typedef {import("./session.js").Transport} Transport */
/** @typedef {import("./session.js").Credentials} Credentials */
/** @typedef {import("./client.js").Listing} Listing */
/** @typedef {import("./matchmaking.js").Wish} Wish */
/** @typedef {import("./room.js").Closed} Closed */
/** @typedef {import("./room.js").Position} Position */
/** @typedef {import("./room.js").Control} Control */

/**
 * @template [State=any]
 * @typedef {import("./room.js").Room<State>} Room
 */

/**
 * @template [Value=any]
 * @typedef {import("./prediction.js").Prediction<Value>} Prediction
 */

/**
 * @template [State=any]
 * @typedef {import("./interpolation.js").Interpolation<State>} Interpolation
 */
