package dev.tactus.redis;

/** The node and term that a store write is made under. The term is in digits, or empty for none. */
record StoreWriter(String node, String term) {
  /** No bar refuses it. */
  static final StoreWriter NONE = new StoreWriter("", "");

  static StoreWriter of(String node, long term) {
    return new StoreWriter(node, Long.toString(Math.max(0, term)));
  }
}
