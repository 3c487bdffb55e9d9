package dev.tactus.redis;

/**
 * Names the journal's keys. Matches are spread over shards, and all of a shard shares a hash tag.
 * So one script changes a match and the lists that it is in, and no crash can come between them.
 */
record JournalKeys(Settings settings) {
  private static final int SHARD_BITS = 6;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  static final int SHARDS = 1 << SHARD_BITS;

  /** Ids may differ in only a few of their bits, so they are mixed first. */
  static int shardOf(long gameId) {
    return (int) ((gameId * GOLDEN_RATIO) >>> (Long.SIZE - SHARD_BITS));
  }

  String running(int shard) {
    return key(shard, "running");
  }

  String finished(int shard) {
    return key(shard, "finished");
  }

  String match(long gameId) {
    return key(shardOf(gameId), Long.toUnsignedString(gameId));
  }

  String stream(long gameId, int part) {
    return match(gameId) + ":" + part;
  }

  private String key(int shard, String name) {
    return settings.key("journal:{j" + shard + "}:" + name);
  }
}
