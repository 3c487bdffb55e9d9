package dev.tactus.store.sqlite;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tactus.api.Player;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Idempotency keys, each with the first result of its write. */
final class Receipts {
  interface Attempt<T> {
    T run() throws SQLException;
  }

  private final ObjectMapper json = new ObjectMapper();
  private final Sql sql;
  private final InstantSource clock;

  Receipts(Sql sql, InstantSource clock) {
    this.sql = sql;
    this.clock = clock;
  }

  /** Makes the write, unless one was applied under this key. */
  Commit once(GroupId group, @Nullable String key, Attempt<Commit> write) throws SQLException {
    if (key == null) {
      return write.run();
    }
    Optional<String> first = find(group, key);
    if (first.isPresent()) {
      return new Commit(true, decode(first.get()));
    }
    Commit commit = write.run();
    if (commit.applied()) {
      keep(group, key, encode(commit.entries()));
    }
    return commit;
  }

  /** As {@link #once}, for a write whose result is a number. */
  long countOnce(GroupId group, @Nullable String key, Attempt<Long> write) throws SQLException {
    if (key == null) {
      return write.run();
    }
    Optional<String> first = find(group, key);
    if (first.isPresent()) {
      return Long.parseLong(first.get());
    }
    long sum = write.run();
    keep(group, key, Long.toString(sum));
    return sum;
  }

  private Optional<String> find(GroupId group, String key) throws SQLException {
    return sql.first(
        row -> row.getString(1),
        """
        SELECT result FROM receipts
        WHERE (namespace, scope, name, key) = (?, ?, ?, ?) AND expires > ?""",
        group,
        key,
        clock.millis());
  }

  private void keep(GroupId group, String key, String result) throws SQLException {
    keep(group, key, result, clock.millis() + StoreBackend.KEY_LIFETIME.toMillis());
  }

  void keep(GroupId group, String key, String result, long expires) throws SQLException {
    sql.update("REPLACE INTO receipts VALUES (?, ?, ?, ?, ?, ?)", group, key, expires, result);
  }

  /** As {@code [[key, json, revision], ...]}, so that the file depends on no Java name. */
  String encode(List<Entry> entries) {
    ArrayNode rows = json.createArrayNode();
    entries.forEach(
        entry -> rows.addArray().add(entry.key()).add(entry.json()).add(entry.revision()));
    return rows.toString();
  }

  List<Entry> decode(String result) throws SQLException {
    try {
      return json.readTree(result)
          .valueStream()
          .map(row -> new Entry(row.path(0).asText(), row.path(1).asText(), row.path(2).asLong()))
          .toList();
    } catch (JsonProcessingException damage) {
      throw new SQLException("an idempotency key's result is damaged", damage);
    }
  }

  void erase(Player player) throws SQLException {
    sql.update("DELETE FROM receipts WHERE scope = 'PLAYER' AND name = ?", player.id());
  }

  int sweep(int limit) throws SQLException {
    return sql.update(
        "DELETE FROM receipts WHERE rowid IN (SELECT rowid FROM receipts WHERE expires <= ? LIMIT ?)",
        clock.millis(),
        limit);
  }
}
