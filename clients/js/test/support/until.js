import { setTimeout } from "node:timers/promises";

/**
 * Waits for a condition to hold.
 *
 * @param {() => unknown} holds
 * @param {number} [millis]
 */
export async function until(holds, millis = 30_000) {
  const deadline = Date.now() + millis;
  while (!(await holds())) {
    if (Date.now() > deadline) {
      throw new Error(`This never held: ${holds}`);
    }
    await setTimeout(10);
  }
}
