const SECONDS = 5;

/** The highest sample of each of the last few seconds that had any. */
export class Peaks {
  /** @type {number[]} */
  #peaks = [];
  #secondEnds = -Infinity;

  /**
   * @param {number} sample
   * @param {number} now
   */
  add(sample, now) {
    if (now >= this.#secondEnds) {
      this.#secondEnds = now + 1000;
      this.#peaks = [sample, ...this.#peaks.slice(0, SECONDS - 1)];
    }
    this.#peaks[0] = Math.max(this.#peaks[0], sample);
  }

  /** The median peak. One stall doesn't move it, and trouble that keeps coming back does. */
  get usual() {
    return [...this.#peaks].sort((one, other) => one - other)[this.#peaks.length >> 1];
  }
}
