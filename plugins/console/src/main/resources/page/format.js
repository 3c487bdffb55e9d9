const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
export const number = (value) => (value < 100 ? small : grouped).format(value);

/** @param {number} share from 0 to 1 */
export const percent = (share) => `${Math.round(share * 1000) / 10}%`;

/** @param {number} value */
export const millis = (value) => `${number(Math.round(value * 100) / 100)} ms`;

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${number(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** @param {number} seconds */
export function span(seconds) {
  /** @type {[string, number][]} */
  const units = [
    ["d", 86_400],
    ["h", 3600],
    ["min", 60],
  ];
  const [unit, size] = units.find(([, size]) => seconds >= 2 * size) ?? ["s", 1];
  return `${Math.floor(Math.max(0, seconds) / size)} ${unit}`;
}

/** @param {string} instant */
export const date = (instant) =>
  new Date(instant).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
