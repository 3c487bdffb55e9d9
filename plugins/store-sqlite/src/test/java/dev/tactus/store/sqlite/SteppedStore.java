package dev.tactus.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.TactusException;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.JDBC;

/** A store whose blocking work runs only when the test steps it, and a view of its file. */
abstract class SteppedStore {
  static final GroupId GUILD = new GroupId("game", GroupId.Scope.NAMED, "guild");

  @TempDir Path folder;
  final Queue<Runnable> tasks = new ArrayDeque<>();
  Executor executor = tasks::add;
  Instant now = Instant.parse("2030-01-01T00:00:00Z");
  int maxWaiting = 5000;
  PluginFolder plugin;
  SqliteStore store;

  void open() throws IOException {
    plugin = new PluginFolder(folder, new SqliteStore.Settings(true, maxWaiting));
    store = new SqliteStore(plugin);
    store.open(task -> executor.execute(task), () -> now);
  }

  @AfterEach
  void close() {
    if (store != null) {
      store.close();
    }
  }

  Path file() {
    return folder.resolve("store.db");
  }

  void step() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }

  CompletableFuture<Commit> write(Change... changes) {
    return store.write(GUILD, List.of(changes), null).toCompletableFuture();
  }

  CompletableFuture<Optional<String>> read(String key) {
    return store.read(GUILD, key).thenApply(found -> found.map(Entry::json)).toCompletableFuture();
  }

  /** Another program's connection to the file. */
  Sql outsider() throws SQLException {
    Connection connection = JDBC.createConnection("jdbc:sqlite:" + file(), new Properties());
    return new Sql(connection);
  }

  long rowsOf(String table) {
    try (Sql sql = outsider()) {
      return sql.number("SELECT count(*) FROM " + table);
    } catch (SQLException failure) {
      throw new AssertionError(failure);
    }
  }

  static void assertUnavailable(CompletableFuture<?> outcome, String reason) {
    assertThat(outcome).isCompletedExceptionally();
    assertThatThrownBy(outcome::join)
        .cause()
        .isInstanceOfSatisfying(
            TactusException.class,
            refusal ->
                assertThat(refusal.code() + " " + refusal.reason()).isEqualTo("503 " + reason));
  }
}
