package dev.tactus.redis;

import static dev.tactus.redis.Failures.await;

import dev.tactus.spi.cluster.OwnerTable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;

/**
 * Brings the journal's keys from format 1 to format 2. It blocks.
 *
 * <p>It takes no lock. Each step is safe to repeat, even after another node has finished and begun
 * to serve, so several nodes may run it at once and the next boot completes one that crashed.
 */
final class Migration {
  /** Owns the rooms' keys of format 1, which had no owner. It has the form of a node's name. */
  static final String FORMER_OWNER = "0/0";

  private static final Script MIGRATE = Script.load("journal/index.lua", "journal/migrate.lua");

  private final RedisPool pool;
  private final Settings settings;
  private final OwnerTable table;
  private final Logger log;

  Migration(RedisPool pool, Settings settings, OwnerTable table, Logger log) {
    this.pool = pool;
    this.settings = settings;
    this.table = table;
    this.log = log;
  }

  void runIfNeeded() throws IOException {
    KeyFormat format = new KeyFormat(pool.client(), settings);
    if (!format.beginMigration()) {
      return;
    }
    log.info("Migrating the keys in {} from format 1 to format 2", settings);
    for (int shard = 0; shard < JournalKeys.SHARDS; shard++) {
      indexMatches(shard);
    }
    pool.scan(nameKey("*"), this::migrateName);
    format.endMigration();
  }

  /** It bars first, because only a match that isn't indexed yet is known to have an old owner. */
  private void indexMatches(int shard) throws IOException {
    for (String owner : Set.copyOf(unindexedOwners(shard, "list"))) {
      await(table.bar(owner));
    }
    unindexedOwners(shard, "index");
  }

  private List<String> unindexedOwners(int shard, String operation) throws IOException {
    JournalKeys keys = new JournalKeys(settings);
    return new ScriptCall(MIGRATE, keys.base(shard), keys.ownerIndex(shard))
        .with(operation)
        .run(pool.client())
        .texts();
  }

  private void migrateName(String key) throws IOException {
    String name = key.substring(nameKey("").length());
    if (name.startsWith("room:")) {
      String room = Failures.checked(() -> pool.client().get(key));
      if (room == null) {
        return; // Another node has migrated it.
      }
      await(table.claim(name, null, FORMER_OWNER, room));
      await(table.bar(FORMER_OWNER));
    } else if (!name.startsWith("boot:") && !name.startsWith("node:")) {
      return;
    }
    Failures.checked(() -> pool.client().del(key));
  }

  private String nameKey(String name) {
    return RedisDirectory.nameKey(settings, name);
  }
}
