import { TactusError } from "./error.js";

const MAY_BE_LONG = /[:,[]-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const WHOLE = /^-?\d+$/;
const LONE_SURROGATE = /\p{Cs}/u;

/**
 * As `JSON.parse`, except that a whole number which a `number` would round is a `bigint`.
 *
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  const rounded = JSON.parse(text);
  if (!MAY_BE_LONG.test(text)) {
    return rounded;
  }
  const quoted = text.replace(STRING_OR_NUMBER, (token) =>
    WHOLE.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
  return withBigInts(rounded, JSON.parse(quoted));
}

/**
 * Comparing the two readings tells a quoted number from a string of digits.
 *
 * @param {any} rounded
 * @param {any} quoted
 */
function withBigInts(rounded, quoted) {
  if (typeof rounded === "object" && rounded !== null) {
    for (const key of Object.keys(rounded)) {
      rounded[key] = withBigInts(rounded[key], quoted[key]);
    }
  }
  return typeof rounded === typeof quoted ? rounded : BigInt(quoted);
}

/**
 * As `JSON.stringify`, except that a `bigint` is written exactly.
 *
 * @param {unknown} value
 * @throws {TactusError} for what `JSON.stringify` would change in silence, and for a cycle
 */
export function stringify(value) {
  let mark = ""; // Stands before a bigint's digits, until their quotes are taken off.
  /** @type {(key: string, part: unknown) => unknown} */
  const replace = (key, part) => {
    check(key, part);
    return typeof part === "bigint" ? (mark ||= `bigint${Math.random()}:`) + part : part;
  };
  try {
    const text = JSON.stringify(value, replace);
    return mark ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1") : text;
  } catch (failure) {
    throw new TactusError(400, "bad_data", /** @type {Error} */ (failure).message);
  }
}

/**
 * @param {string} key
 * @param {unknown} part
 */
function check(key, part) {
  if (typeof part === "number" && !Number.isFinite(part)) {
    throw new Error(`The field "${key}" is ${part}, which JSON has no number for.`);
  }
  if (part instanceof Map || part instanceof Set) {
    throw new Error(`The field "${key}" is a Map or a Set; send an object or an array.`);
  }
  if (LONE_SURROGATE.test(key)) {
    throw new Error("A field's name has half of a surrogate pair.");
  }
}
