/**
 * Which numbers change smoothly. A name counts at any depth, and one of a list or an object stands
 * for every number in it.
 *
 * @typedef {object} BlendOptions
 * @property {string[]} [blended] by default x, y and z
 * @property {string[]} [angles] these blend the short way round
 * @property {number} [fullTurn] 360 for angles in degrees; by default 2π
 */

/** @typedef {"fixed" | "linear" | "angle"} Mode */

const ID_TYPES = ["number", "string", "bigint"];

/** Finds the blended numbers of a value, and blends two values by the rule of the server's rewind. */
export class Blending {
  #blended;
  #angles;
  #fullTurn;

  /** @param {BlendOptions} options */
  constructor({ blended = ["x", "y", "z"], angles = [], fullTurn = 2 * Math.PI, ...others }) {
    for (const name of Object.keys(others)) {
      throw new TypeError(`There is no option ${name}.`);
    }
    if (!Array.isArray(blended) || !Array.isArray(angles)) {
      throw new TypeError('blended and angles are lists of field names, such as ["x", "y"].');
    }
    if (!(fullTurn > 0 && fullTurn < Infinity)) {
      throw new RangeError(`fullTurn must be above 0, not ${fullTurn}.`);
    }
    this.#blended = new Set(blended);
    this.#angles = new Set(angles);
    this.#fullTurn = fullTurn;
  }

  /**
   * What to add to one number to reach another.
   *
   * @param {number} from
   * @param {number} to
   * @param {Mode} mode
   */
  difference(from, to, mode) {
    const turns = mode === "angle" ? Math.round((to - from) / this.#fullTurn) : 0;
    return to - from - turns * this.#fullTurn;
  }

  /**
   * All that isn't blended, or has no partner in the later value, is as in the earlier one.
   *
   * @param {any} earlier
   * @param {any} later
   * @param {number} fraction
   * @param {Mode} [mode]
   * @returns {any}
   */
  between(earlier, later, fraction, mode = "fixed") {
    if (earlier === later) {
      return earlier;
    }
    if (mode !== "fixed" && typeof earlier === "number" && typeof later === "number") {
      return earlier + this.difference(earlier, later, mode) * fraction;
    }
    if (Array.isArray(earlier) && Array.isArray(later)) {
      const partners = partnersOf(earlier, later);
      return earlier.map((element, i) => this.between(element, partners[i], fraction, mode));
    }
    if (isRecord(earlier) && isRecord(later)) {
      return mapFields(earlier, (member, key) =>
        this.between(member, later[key], fraction, this.#modeOf(key, mode)),
      );
    }
    return earlier;
  }

  /**
   * A copy of the value with each blended number replaced. A bare number or vector is blended.
   *
   * @param {any} value
   * @param {(number: number, path: string, mode: Mode) => number} replace
   * @param {string} [path]
   * @param {Mode} [mode]
   * @returns {any}
   */
  map(value, replace, path = "", mode = isOnlyNumbers(value) ? "linear" : "fixed") {
    if (Array.isArray(value)) {
      const ids = idsOf(value);
      return value.map((element, i) =>
        this.map(element, replace, `${path}/${ids?.[i] ?? i}`, mode),
      );
    }
    if (isRecord(value)) {
      return mapFields(value, (member, key) =>
        this.map(member, replace, `${path}/${key}`, this.#modeOf(key, mode)),
      );
    }
    return mode !== "fixed" && Number.isFinite(value) ? replace(value, path, mode) : value;
  }

  /**
   * @param {string} key
   * @param {Mode} outer
   * @returns {Mode}
   */
  #modeOf(key, outer) {
    if (this.#angles.has(key)) {
      return "angle";
    }
    return outer === "fixed" && this.#blended.has(key) ? "linear" : outer;
  }
}

/**
 * Elements pair up by id, or else by index if the lists are equally long.
 *
 * @param {any[]} earlier
 * @param {any[]} later
 */
function partnersOf(earlier, later) {
  const [oldIds, newIds] = [idsOf(earlier), idsOf(later)];
  if (oldIds && newIds) {
    const byId = new Map(newIds.map((id, i) => [id, later[i]]));
    return oldIds.map((id) => byId.get(id));
  }
  return earlier.length === later.length ? later : [];
}

/**
 * The keys of a list whose elements have ids. Those with the same id are told apart by their order.
 *
 * @param {any[]} list
 */
function idsOf(list) {
  if (!list.every((element) => element === null || ID_TYPES.includes(typeof element?.id))) {
    return undefined;
  }
  const counts = new Map();
  return list.map((element) => {
    const count = counts.get(element?.id) ?? 0;
    counts.set(element?.id, count + 1);
    return count === 0 ? element?.id : `${element?.id}\0${count}`;
  });
}

/**
 * @param {Record<string, unknown>} record
 * @param {(member: unknown, key: string) => unknown} replace
 */
function mapFields(record, replace) {
  const copy = { ...record };
  for (const key of Object.keys(copy)) {
    copy[key] = replace(copy[key], key);
  }
  return copy;
}

/** @param {unknown} value */
function isRecord(value) {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** @param {unknown} value */
function isOnlyNumbers(value) {
  return [value].flat().every((part) => typeof part === "number");
}
