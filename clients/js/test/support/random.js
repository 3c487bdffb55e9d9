/**
 * Seeded whole numbers from 0 up to a bound.
 *
 * @param {number} seed
 * @returns {(bound: number) => number}
 */
export function randomBelow(seed) {
  return (bound) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
}

const KEYS = ["a", "id", "", "~0/", "-", "0", "7", "12", "-3", "07", "__proto__", "\ufeffé"];
const ODD_VALUES = [null, true, false, "", "\ufeff😀", "long ".repeat(20), Math.PI, 1e300, 5e-324];
const BIG_NUMBERS = [2 ** 31, 2 ** 53 - 1, 1 - 2 ** 53, 2n ** 53n, -(2n ** 63n), 10n ** 30n];

/**
 * Gives views, each a random change of the last. Their keys are few and awkward, and their lists
 * often hold entities with ids.
 *
 * @param {number} seed
 */
export function randomViews(seed) {
  const below = randomBelow(seed);
  /** @type {<T>(choices: T[]) => T} */
  const pick = (choices) => choices[below(choices.length)];
  const scalars = [
    () => below(2000) - 1000,
    () => (below(20_000) - 10_000) / 10 ** below(5),
    () => `text ${below(3000)}`,
    () => pick(ODD_VALUES),
    () => pick(BIG_NUMBERS),
  ];

  /** @type {(depth: number) => unknown} */
  const fresh = (depth) => {
    if (depth <= 0 || below(8) === 0) {
      return pick(scalars)();
    }
    const members = Array.from({ length: below(7) }, () => fresh(depth - 1));
    return pick([
      () => members,
      () => members.map((value) => ({ id: below(50), value })),
      () => Object.fromEntries(members.map((value) => [pick(KEYS), value])),
    ])();
  };

  /** @type {(old: unknown, depth: number) => unknown} */
  const changed = (old, depth) => {
    if (typeof old !== "object" || old === null || below(20) === 0) {
      return fresh(depth);
    }
    const entries = Object.entries(old).map(([key, value]) => [
      key,
      below(3) === 0 ? changed(value, depth - 1) : value,
    ]);
    const taken = entries.splice(below(entries.length + 1), below(2));
    const added = pick([[], taken, [[pick(KEYS), fresh(depth - 1)]]]);
    entries.splice(below(entries.length + 1), 0, ...added);
    return Array.isArray(old) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  };

  /** @type {unknown} */
  let view;
  return () => (view = changed(view, 4));
}
