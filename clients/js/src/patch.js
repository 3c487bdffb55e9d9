/** @typedef {{ op: string, path: string, value?: unknown }} Operation */

/**
 * Applies RFC 6902's `add`, `remove` and `replace`. The old state is left as it was, and shares
 * with the new one all that the patch didn't touch.
 *
 * @param {unknown} state
 * @param {Operation[]} patch
 * @returns {any}
 * @throws {Error} if the patch doesn't fit the state
 */
export function applyPatch(state, patch) {
  const holder = { "": state }; // So that the root is a member like any other.
  const copies = new Set();
  for (const operation of patch) {
    const steps = stepsOf(operation.path);
    if (steps[0] !== "" || (operation.op !== "remove" && operation.value === undefined)) {
      throw misfit(operation);
    }
    const last = /** @type {string} */ (steps.pop());
    /** @type {any} */
    let parent = holder;
    for (const step of steps) {
      const child = Object.hasOwn(parent, step) ? parent[step] : null;
      if (typeof child !== "object" || child === null) {
        throw misfit(operation);
      }
      if (!copies.has(child)) {
        parent[step] = Array.isArray(child) ? [...child] : { ...child };
        copies.add(parent[step]);
      }
      parent = parent[step];
    }
    (Array.isArray(parent) ? changeArray : changeObject)(parent, last, operation);
  }
  return holder[""];
}

/**
 * The names in a JSON Pointer, after an empty one for the root.
 *
 * @param {string} pointer
 */
export function stepsOf(pointer) {
  return pointer.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/**
 * @param {unknown[]} array
 * @param {string} step
 * @param {Operation} operation
 */
function changeArray(array, step, operation) {
  const { op, value } = operation;
  const index = step === "-" ? array.length : /^(0|[1-9]\d*)$/.test(step) ? Number(step) : NaN;
  if (op === "add" && index <= array.length) {
    array.splice(index, 0, value);
  } else if (op === "replace" && index < array.length) {
    array[index] = value;
  } else if (op === "remove" && index < array.length) {
    array.splice(index, 1);
  } else {
    throw misfit(operation);
  }
}

/**
 * @param {Record<string, unknown>} object
 * @param {string} key
 * @param {Operation} operation
 */
function changeObject(object, key, operation) {
  const { op, value } = operation;
  if (op === "add") {
    // A key can be a player's text, and assigning to a new "__proto__" would set the prototype.
    const member = { value, writable: true, enumerable: true, configurable: true };
    Object.defineProperty(object, key, member);
  } else if (op === "replace" && Object.hasOwn(object, key)) {
    object[key] = value;
  } else if (op === "remove" && Object.hasOwn(object, key)) {
    delete object[key];
  } else {
    throw misfit(operation);
  }
}

/** @param {Operation} operation */
function misfit({ op, path }) {
  return new Error(`A patch can't ${op} ${path}.`);
}
