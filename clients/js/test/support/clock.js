import { setImmediate } from "node:timers/promises";

/** A clock for the datagram channel that moves only when a test says. */
export class ManualClock {
  /** As in a hidden tab: timers fire only at whole seconds. */
  isHidden = false;
  #now = 0;
  /** @type {Set<{ at: number, task: () => void }>} */
  #timers = new Set();

  get pending() {
    return this.#timers.size;
  }

  now() {
    return this.#now;
  }

  isThrottled() {
    return this.isHidden;
  }

  /**
   * @param {number} millis
   * @param {() => void} task
   */
  after(millis, task) {
    const at = this.#now + millis;
    const timer = { at: this.isHidden ? Math.ceil(at / 1000) * 1000 : at, task };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  /** @param {number} millis */
  advance(millis) {
    const end = this.#now + millis;
    for (;;) {
      const [next] = [...this.#timers].sort((one, other) => one.at - other.at);
      if (!next || next.at > end) {
        this.#now = end;
        return;
      }
      this.#now = Math.max(this.#now, next.at);
      this.#timers.delete(next);
      next.task();
    }
  }

  /** Moves on with no timer firing, as while a script is busy. @param {number} millis */
  stall(millis) {
    this.#now += millis;
  }

  /** As `advance`, with promises settling on the way. @param {number} millis */
  async pass(millis) {
    await setImmediate();
    for (let passed = 0; passed < millis; passed += 100) {
      this.advance(100);
      await setImmediate();
    }
  }
}
