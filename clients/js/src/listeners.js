/** Callbacks by topic. */
export class Listeners {
  /** @type {Map<string, Set<{ listener: Function }>>} */
  #byTopic = new Map();

  /**
   * @param {string} topic
   * @param {Function} listener
   * @returns {() => void} what unsubscribes it
   */
  add(topic, listener) {
    const subscription = { listener };
    const all = this.#byTopic.get(topic) ?? new Set();
    this.#byTopic.set(topic, all.add(subscription));
    return () => void all.delete(subscription);
  }

  /** @param {string} topic */
  has(topic) {
    return Boolean(this.#byTopic.get(topic)?.size);
  }

  /**
   * @param {string} topic
   * @param {unknown[]} values
   */
  tell(topic, ...values) {
    for (const { listener } of [...(this.#byTopic.get(topic) ?? [])]) {
      call(listener, values);
    }
  }
}

/**
 * What a listener throws is uncaught, as with a DOM event, and disturbs no other.
 *
 * @param {Function} listener
 * @param {unknown[]} values
 */
export function call(listener, values) {
  try {
    listener(...values);
  } catch (failure) {
    queueMicrotask(() => {
      throw failure;
    });
  }
}
