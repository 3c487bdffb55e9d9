package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.spi.cluster.OwnerTable;
import java.util.OptionalLong;
import java.util.zip.CRC32;

/**
 * Names the keys of the journal and of the owner table. They are spread over shards, and a shard's
 * keys share a hash tag. So one script can change a key together with the indexes that list it.
 */
record JournalKeys(Settings settings) {
  private static final int SHARD_BITS = 6;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Part of the keys' format. */
  static final int SHARDS = 1 << SHARD_BITS;

  /** Ids may differ in only a few of their bits, so they are mixed first. */
  static int shardOf(long gameId) {
    return (int) ((gameId * GOLDEN_RATIO) >>> (Long.SIZE - SHARD_BITS));
  }

  /** The shard of one of the owner table's keys. */
  static int shardOf(String key) {
    OptionalLong gameId = gameIdOf(key);
    if (gameId.isPresent()) {
      return shardOf(gameId.getAsLong());
    }
    CRC32 hash = new CRC32();
    hash.update(key.getBytes(UTF_8));
    return (int) (hash.getValue() % SHARDS);
  }

  /** The match that one of the owner table's keys stands for, if any. */
  static OptionalLong gameIdOf(String key) {
    try {
      return key.startsWith(OwnerTable.MATCH)
          ? OptionalLong.of(Long.parseUnsignedLong(key.substring(OwnerTable.MATCH.length())))
          : OptionalLong.empty();
    } catch (NumberFormatException noId) {
      return OptionalLong.empty();
    }
  }

  /** Begins all of a shard's keys. */
  String base(int shard) {
    return settings.key("journal:{j" + shard + "}:");
  }

  String running(int shard) {
    return base(shard) + "running";
  }

  String finished(int shard) {
    return base(shard) + "finished";
  }

  String ownerIndex(int shard) {
    return base(shard) + "owned";
  }

  String fenceMark(int shard, String node) {
    return base(shard) + "fenced:" + node;
  }

  String match(long gameId) {
    return base(shardOf(gameId)) + Long.toUnsignedString(gameId);
  }

  String stream(long gameId, int part) {
    return match(gameId) + ":" + part;
  }
}
