package dev.tactus.spi.store;

import java.util.List;

/**
 * One piece of a store's contents, as it moves between backends. Times are milliseconds since 1970.
 */
public sealed interface Row {
  /** The expiry of what doesn't expire. */
  long NEVER = Long.MAX_VALUE;

  /** No key has had a higher revision, deleted keys included. */
  record LastRevision(long revision) implements Row {}

  /** A key's value. */
  record Value(GroupId group, Entry entry, long expires) implements Row {}

  /** A place on a leaderboard. */
  record Score(GroupId board, String player, long score) implements Row {}

  /** The idempotency key of a write, with its first result. */
  record Receipt(GroupId group, String key, List<Entry> entries, long expires) implements Row {}

  /** The idempotency key of added points, with the sum that they made. */
  record ScoreReceipt(GroupId board, String key, long sum, long expires) implements Row {}
}
