import { check, sum } from "./bits.js";
import { parse } from "./json.js";

/**
 * A part of a state, with what a delta needs to know of it and a plain value doesn't tell: a
 * number's kind, and the order of keys that are digits. It never changes, so later states share it.
 *
 * @typedef {object} Value
 * @property {number} kind
 * @property {any} plain what the game sees
 * @property {readonly string[]} keys an object's, in the order of its members
 * @property {readonly Value[]} members
 * @property {number} count how many values it holds at any depth, itself included
 */

/**
 * What a channel has been sent, and may be sent an index for.
 *
 * @typedef {{ texts: string[], shapes: string[][] }} Tables
 */

const MAX_DEPTH = 512;
const MAX_VALUES = 4_194_304;
const MAX_TABLE_ENTRIES = 1024;
const MAX_ENTRY_LENGTH = 64;
const MAX_NUMBER_LENGTH = 1000;

const [NULL, BOOLEAN, WHOLE, REAL, STRING, LIST, OBJECT] = [0, 1, 2, 3, 4, 5, 6];
const [KEEP, MOVE, ADD] = [0, 2, 3];
const RAW_SCALE = 14;
const NO_SCALE = 15;
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13];
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** @type {readonly never[]} */
const NONE = [];

/**
 * Reads the values and changes of one state frame. Its lists grow with what it has read, so a count
 * that a frame only claims costs no memory.
 */
export class StateReader {
  #input;
  #tables;
  #lastKey = 0;
  #lastScale = 0;
  #valuesLeft = MAX_VALUES;

  /**
   * @param {import("./bits.js").BitReader} input
   * @param {Tables} tables
   */
  constructor(input, tables) {
    this.#input = input;
    this.#tables = tables;
  }

  /**
   * @param {number} depth how many lists and objects are around it
   * @returns {Value}
   */
  value(depth) {
    this.#count(1);
    const kind = this.#input.bits(3);
    check(depth < MAX_DEPTH || (kind !== LIST && kind !== OBJECT), "the state nests over 512 deep");
    switch (kind) {
      case NULL:
        return scalar(kind, null);
      case BOOLEAN:
        return scalar(kind, this.#input.flag());
      case WHOLE:
        return scalar(kind, this.#input.signed());
      case REAL:
        return scalar(kind, this.#real(0, this.#scale()));
      case STRING:
        return scalar(kind, this.text());
      case LIST:
        return list(this.#values(this.#input.number(), depth + 1));
      case OBJECT: {
        const keys = this.#shape();
        return object(keys, this.#values(keys.length, depth + 1));
      }
      default:
        return scalar(kind, otherNumber(this.text()));
    }
  }

  /**
   * @param {number} count
   * @param {number} depth
   */
  #values(count, depth) {
    this.#checkRoomFor(count);
    const values = [];
    while (values.length < count) {
      values.push(this.value(depth));
    }
    return values;
  }

  /**
   * Reads a change, and gives what it makes of the old value.
   *
   * @param {Value} old
   * @param {number} depth
   * @returns {Value}
   */
  change(old, depth) {
    if (old.kind === WHOLE) {
      const difference = this.#input.signed();
      if (difference !== 0) {
        this.#count(1);
        return scalar(WHOLE, sum(old.plain, difference));
      }
    } else if (old.kind === REAL) {
      const scale = this.#scale();
      if (scale !== NO_SCALE) {
        this.#count(1);
        return scalar(REAL, this.#real(old.plain, scale));
      }
    } else if (old.kind === LIST || old.kind === OBJECT) {
      if (this.#input.flag()) {
        return this.#mask(old, depth + 1);
      }
      if (this.#input.flag()) {
        return this.#edits(old, depth + 1);
      }
    }
    return this.value(depth);
  }

  /**
   * @param {Value} old
   * @param {number} depth
   * @returns {Value}
   */
  #mask({ kind, plain, keys, members: oldMembers }, depth) {
    this.#count(1);
    const members = oldMembers.slice();
    const copy = kind === LIST ? plain.slice() : { ...plain };
    for (let i = 0; i < members.length; i++) {
      if (this.#input.flag()) {
        members[i] = this.change(members[i], depth);
        copy[kind === LIST ? i : keys[i]] = members[i].plain;
      } else {
        this.#keep(members[i]);
      }
    }
    return { kind, plain: copy, keys, members, count: countOf(members) };
  }

  /**
   * @param {Value} old
   * @param {number} depth
   */
  #edits(old, depth) {
    this.#count(1);
    const isObject = old.kind === OBJECT;
    const size = old.members.length + this.#input.signed();
    check(size >= 0, "edits announce fewer than no members");
    this.#checkRoomFor(size);
    const keys = [];
    const members = [];
    let cursor = 0;
    while (members.length < size) {
      const edit = this.#input.bits(2);
      if (edit === ADD) {
        if (isObject) {
          keys.push(this.#key());
        }
        members.push(this.value(depth));
      } else if (edit === MOVE) {
        cursor += this.#input.signed();
        check(
          cursor >= 0 && cursor < old.members.length,
          "an edit reaches outside the old members",
        );
      } else {
        const taken = edit === KEEP ? this.#input.number() : 1;
        check(taken > 0, "an edit keeps no members");
        check(cursor + taken <= old.members.length, "an edit reaches outside the old members");
        check(members.length + taken <= size, "edits make more members than they announced");
        for (const end = cursor + taken; cursor < end; cursor++) {
          const member = old.members[cursor];
          members.push(edit === KEEP ? this.#keep(member) : this.change(member, depth));
          if (isObject) {
            keys.push(old.keys[cursor]);
          }
        }
      }
    }
    return isObject ? object(keys, members) : list(members);
  }

  /**
   * A kept member stays at its depth, but counts again each time that it is taken.
   *
   * @param {Value} member
   */
  #keep(member) {
    this.#count(member.count);
    return member;
  }

  /** @param {number} values */
  #count(values) {
    this.#checkRoomFor(values);
    this.#valuesLeft -= values;
  }

  /** @param {number} values */
  #checkRoomFor(values) {
    check(values <= this.#valuesLeft, "the state has over 4,194,304 values");
  }

  #scale() {
    return this.#input.flag() ? (this.#lastScale = this.#input.bits(4)) : this.#lastScale;
  }

  /**
   * @param {number} base
   * @param {number} scale
   */
  #real(base, scale) {
    check(scale !== NO_SCALE, "a new real has the scale 15");
    if (scale === RAW_SCALE) {
      const raw = this.#input.double();
      check(Number.isFinite(raw), "a real isn't finite");
      return raw;
    }
    const power = POWERS_OF_TEN[scale];
    return sum(Math.round(base * power), this.#input.signed()) / power;
  }

  text() {
    if (this.#input.flag()) {
      return this.#entryOf(this.#tables.texts);
    }
    const length = this.#input.number();
    return remember(this.#input.utf8(length), length, this.#tables.texts);
  }

  #key() {
    if (!this.#input.flag()) {
      return this.text();
    }
    this.#lastKey = sum(this.#lastKey, this.#input.signed());
    return String(this.#lastKey);
  }

  #shape() {
    if (this.#input.flag()) {
      return this.#entryOf(this.#tables.shapes);
    }
    const length = this.#input.number();
    this.#checkRoomFor(length);
    const keys = [];
    while (keys.length < length) {
      keys.push(this.#key());
    }
    return remember(keys, length, this.#tables.shapes);
  }

  /**
   * @template T
   * @param {T[]} table
   */
  #entryOf(table) {
    const index = this.#input.number();
    check(index < table.length, "an index isn't in its table");
    return table[index];
  }
}

/**
 * @template T
 * @param {T} entry
 * @param {number} length
 * @param {T[]} table
 */
function remember(entry, length, table) {
  if (length <= MAX_ENTRY_LENGTH && table.length < MAX_TABLE_ENTRIES) {
    table.push(entry);
  }
  return entry;
}

/** @param {string} text */
function otherNumber(text) {
  check(
    text.length <= MAX_NUMBER_LENGTH && JSON_NUMBER.test(text),
    "a number's text isn't a JSON number of up to 1,000 characters",
  );
  return parse(`[${text}]`)[0];
}

/**
 * @param {number} kind
 * @param {unknown} plain
 * @returns {Value}
 */
function scalar(kind, plain) {
  return { kind, plain, keys: NONE, members: NONE, count: 1 };
}

/**
 * @param {Value[]} members
 * @returns {Value}
 */
function list(members) {
  const plain = members.map((member) => member.plain);
  return { kind: LIST, plain, keys: NONE, members, count: countOf(members) };
}

/**
 * @param {string[]} keys
 * @param {Value[]} members
 * @returns {Value}
 */
function object(keys, members) {
  /** @type {Record<string, unknown>} */
  const plain = {};
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const value = members[i].plain;
    if (key in plain) {
      check(!Object.hasOwn(plain, key), "an object has a key twice");
      // A key can be a player's text, and assigning to a new "__proto__" would set the prototype.
      Object.defineProperty(plain, key, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    } else {
      plain[key] = value;
    }
  }
  return { kind: OBJECT, plain, keys, members, count: countOf(members) };
}

/** @param {Value[]} members */
function countOf(members) {
  return members.reduce((count, member) => count + member.count, 1);
}
