package dev.tactus.redis;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;

/** The journal's ways to Redis. Each has its own pool, so that none waits for another's work. */
final class JournalConnections implements AutoCloseable {
  /** For the blocking calls: reading records, and the directory. */
  final RedisPool reads;

  /** For the matches' writes and the owner table's keys. */
  final Pipeline shards;

  final Leases leases;
  final Presence presence;
  private final Pipeline leasePipeline;
  private final Duration timeout;

  private JournalConnections(
      RedisPool reads,
      RedisPool shardPool,
      RedisPool leasePool,
      LossGuard guard,
      Settings settings,
      Logger log) {
    this.reads = reads;
    this.shards = new Pipeline("journal", shardPool, guard, settings, log);
    this.leasePipeline = new Pipeline("leases", leasePool, guard, settings, log);
    this.leases = new Leases(settings, leasePipeline);
    this.presence = new Presence(leases, leasePool, log);
    this.timeout = settings.timeout();
    guard.whenRedisMayHaveChanged(reads::renewConnections);
  }

  static JournalConnections open(LossGuard guard, Settings settings, Logger log)
      throws IOException {
    List<RedisPool> pools = new ArrayList<>();
    try {
      for (int i = 0; i < 3; i++) {
        pools.add(RedisPool.open(settings, log));
      }
    } catch (IOException failure) {
      pools.forEach(RedisPool::close);
      throw failure;
    }
    return new JournalConnections(pools.get(0), pools.get(1), pools.get(2), guard, settings, log);
  }

  /** The node stays connected to the table until its last writes have had a timeout to finish. */
  @Override
  public void close() {
    shards.close(timeout);
    presence.close();
    leasePipeline.close(timeout);
    reads.close();
  }
}
