import { stringify } from "./json.js";
import { stepsOf } from "./patch.js";

/** @typedef {Map<unknown, any>} Entities by key */
/** @typedef {(before: Entities, after: Entities) => Iterable<unknown[]>} Comparison */

/** @type {Comparison} */
export function* added(before, after) {
  for (const [key, entity] of after) {
    if (!before.has(key)) {
      yield [entity, key];
    }
  }
}

/** @type {Comparison} */
export function* changed(before, after) {
  for (const [key, entity] of after) {
    const previous = before.get(key);
    if (previous !== undefined && !isEqual(previous, entity)) {
      yield [entity, key, previous];
    }
  }
}

/** @type {Comparison} */
export function removed(before, after) {
  return added(after, before);
}

/**
 * Makes a function that takes each state in turn, and gives a listener's arguments for each entity
 * that the comparison finds. It compares states and not deltas, so it doesn't matter how they came.
 *
 * @param {string} path names with dots between them, or a JSON Pointer
 * @param {Comparison} compare
 * @returns {(state: unknown) => Iterable<unknown[]>}
 */
export function watchEntities(path, compare) {
  const names = namesIn(path);
  /** @type {unknown} */
  let collection;
  /** @type {Entities} */
  let entities = new Map();
  return (state) => {
    const next = names.reduce(memberOf, state);
    if (next === collection) {
      return [];
    }
    const before = entities;
    collection = next;
    entities = entitiesIn(next);
    return compare(before, entities);
  };
}

/** @param {string} path */
function namesIn(path) {
  return path === "" || path.startsWith("/") ? stepsOf(path).slice(1) : path.split(".");
}

/**
 * @param {any} parent
 * @param {string} name
 */
function memberOf(parent, name) {
  return isContainer(parent) && Object.hasOwn(parent, name) ? parent[name] : undefined;
}

/** @param {any} collection */
function entitiesIn(collection) {
  /** @type {Entities} */
  const entities = new Map();
  if (Array.isArray(collection)) {
    collection.forEach((entity, index) => {
      if (entity !== null) {
        const id = entity.id ?? index;
        entities.set(isContainer(id) ? stringify(id) : id, entity);
      }
    });
  } else if (isContainer(collection)) {
    for (const key of Object.keys(collection)) {
      if (collection[key] !== null) {
        entities.set(key, collection[key]);
      }
    }
  }
  return entities;
}

/**
 * States share their unchanged parts, so most calls end at the first test.
 *
 * @param {any} one
 * @param {any} other
 * @returns {boolean}
 */
function isEqual(one, other) {
  if (one === other) {
    return true;
  }
  if (!isContainer(one) || !isContainer(other) || Array.isArray(one) !== Array.isArray(other)) {
    return false;
  }
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => isEqual(one[key], memberOf(other, key)))
  );
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isContainer(value) {
  return typeof value === "object" && value !== null;
}
