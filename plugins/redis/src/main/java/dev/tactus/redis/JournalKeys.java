package dev.tactus.redis;

/**
 * Names the journal's keys. Matches are spread over shelves, and all of a shelf shares a hash tag.
 * So one script changes a match and the lists that it is in, and no crash can come between them.
 */
record JournalKeys(Settings settings) {
  private static final int SHELF_BITS = 6;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  static final int SHELVES = 1 << SHELF_BITS;

  /** Ids may differ in only a few of their bits, so they are mixed first. */
  static int shelfOf(long gameId) {
    return (int) ((gameId * GOLDEN_RATIO) >>> (Long.SIZE - SHELF_BITS));
  }

  String running(int shelf) {
    return key(shelf, "running");
  }

  String finished(int shelf) {
    return key(shelf, "finished");
  }

  String match(long gameId) {
    return key(shelfOf(gameId), Long.toUnsignedString(gameId));
  }

  String stream(long gameId, int part) {
    return match(gameId) + ":" + part;
  }

  private String key(int shelf, String name) {
    return settings.key("journal:{j" + shelf + "}:" + name);
  }
}
