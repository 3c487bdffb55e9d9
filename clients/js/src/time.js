/**
 * The clock of inputs, prediction and interpolation, in milliseconds. Tests bring their own.
 *
 * @typedef {object} Time
 * @property {() => number} now
 * @property {(millis: number, task: () => void) => () => void} after gives what cancels the task
 */

/** @type {Time} */
export const REAL_TIME = {
  now: () => performance.now(),
  after(millis, task) {
    const timer = setTimeout(task, Math.ceil(millis));
    return () => clearTimeout(timer);
  },
};
