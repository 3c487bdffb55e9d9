package dev.tactus.redis;

import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Records.done;
import static org.awaitility.Awaitility.await;

import dev.tactus.api.TactusException;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A real Redis, and nodes that each have a store, a journal and a data_dir. */
abstract class NodeFixture {
  static final GroupId GUILD = new GroupId("game", GroupId.Scope.NAMED, "guild");

  @TempDir Path folder;
  final LogLines log = new LogLines();
  RedisServer server;
  Settings settings;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  record Node(RedisStore store, RedisJournal journal) implements AutoCloseable {
    /** Adds 1 to a group's counter, and gives the sum or the failure. */
    String count(GroupId group) {
      return outcome(
          store
              .write(group, List.of(increment("count", 1)), null)
              .thenApply(commit -> commit.entries().get(0).json()));
    }

    String read(GroupId group) {
      return outcome(
          store.read(group, "count").thenApply(found -> found.map(Entry::json).orElse("none")));
    }

    @Override
    public void close() {
      journal.close();
      store.close();
    }
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  void start(Settings.Mode mode, String... options) throws IOException {
    server = RedisServer.start(mode, folder, options);
    opened.push(server);
    settings = server.settings();
  }

  /** A node of the same name has the same data_dir. */
  Node boot(String name) throws IOException {
    Path data = Files.createDirectories(folder.resolve(name));
    RedisStore store = new RedisStore(settings, data, log.logger(), pipeline -> {});
    Node node = new Node(store, new RedisJournal(settings, data, store::guard, log.logger()));
    opened.push(node);
    store.open(Runnable::run, InstantSource.system());
    node.journal().connect();
    node.journal().join(name);
    return node;
  }

  static String outcome(CompletionStage<?> stage) {
    return done(
        stage.handle(
            (value, failure) -> {
              if (failure == null) {
                return String.valueOf(value);
              }
              return failure.getCause() instanceof TactusException refusal
                  ? refusal.code() + " " + refusal.reason()
                  : failure.getMessage();
            }));
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(20))
        .ignoreExceptions()
        .untilAsserted(assertion);
  }
}
