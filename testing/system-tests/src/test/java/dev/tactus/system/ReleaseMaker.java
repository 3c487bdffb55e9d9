package dev.tactus.system;

import static dev.tactus.system.ClusterFixture.dataOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fills a release's folder. It runs only when it is named, as {@code released/README.md} says. */
class ReleaseMaker {
  private static final long MILLENNIUM = Duration.ofDays(365_000).toMillis();

  /** Gives the commands that would make each key, and puts off the end of idempotency keys. */
  private static final String DUMP =
      """
      local lines = {}
      local function say(...)
        local words = {...}
        for i = 2, #words do
          words[i] = '"' .. tostring(words[i]):gsub('["\\\\]', '\\\\%0'):gsub('[^ -~]',
            function(c) return string.format('\\\\x%02x', c:byte()) end) .. '"'
        end
        lines[#lines + 1] = table.concat(words, ' ')
      end
      local keys = redis.call('KEYS', '*')
      table.sort(keys)
      for _, key in ipairs(keys) do
        local kind = redis.call('TYPE', key).ok
        if kind == 'string' then say('SET', key, redis.call('GET', key))
        elseif kind == 'hash' then say('HSET', key, unpack(redis.call('HGETALL', key)))
        elseif kind == 'set' then say('SADD', key, unpack(redis.call('SMEMBERS', key)))
        elseif kind == 'list' then say('RPUSH', key, unpack(redis.call('LRANGE', key, 0, -1)))
        elseif kind == 'stream' then
          for _, entry in ipairs(redis.call('XRANGE', key, '-', '+')) do
            say('XADD', key, entry[1], unpack(entry[2]))
          end
        else
          local all = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
          for i = 1, #all, 2 do
            local later = key:find(':expiry$') and all[i]:find('^r') and ARGV[1] or 0
            say('ZADD', key, string.format('%d', all[i + 1] + later), all[i])
          end
        end
        if redis.call('PTTL', key) > 0 then say('PEXPIRE', key, redis.call('PTTL', key)) end
      end
      return lines
      """;

  private final Release release = new Release("0.1.0");

  @TempDir Path folder;

  @Test
  void files() throws Exception {
    try (ServerProcess node = release.node(folder.resolve("first"))) {
      release.installDice(node);
      fillStore(node.start());
      finish(play(node, "dan", "ticking-dice", true), 3, null);
      finish(play(node, "dan", "tally", true), 1, 1);
      doChores(node);
      List<WireClient> playing =
          List.of(
              play(node, "ann", "dice", true),
              play(node, "bob", "dice", false),
              play(node, "cy", "tally", true));
      node.kill();
      for (WireClient client : playing) {
        client.close();
      }
      keepRecords(node);
      keepStore(node);
    }
    try (ServerProcess node = release.restoredNode(folder.resolve("second")).start()) {
      for (Transcript.Dialect dialect : Transcript.Dialect.values()) {
        try (Transcript transcript = new Transcript(release, dialect, node)) {
          transcript.record();
        }
      }
    }
  }

  @Test
  void redis() throws Exception {
    try (RedisProcess redis = new RedisProcess(folder, RedisProcess.Mode.STANDALONE);
        ServerProcess node = release.clusterOfOne(folder, redis)) {
      // Without the role record, a finished match stays in Redis.
      fillStore(node.set("server.roles", "[gate, login, game, mgr]").start());
      finish(play(node, "dan", "tally", true), 1, 1);
      WireClient playing = play(node, "cy", "tally", true);
      node.kill();
      playing.close();
      Files.writeString(release.file("redis.txt"), redis.cli("EVAL", DUMP, "0", "" + MILLENNIUM));
    }
  }

  private static void fillStore(ServerProcess node) throws IOException {
    Map<String, Object> signUp = new HashMap<>(Release.PASSWORD);
    signUp.put("create", true);
    try (WireClient eve = Release.login(node, signUp)) {
      dataOf(eve.request(7, 1));
      Release.once(eve, "first", 7, 2, null);
    }
  }

  /** Waits until a snapshot is due, and makes two moves. */
  private static WireClient play(ServerProcess node, String name, String kind, boolean snapshots)
      throws IOException, InterruptedException {
    WireClient client = Release.guest(node, name);
    dataOf(
        client.request(1002, 2, Map.of("kind", kind, "options", Map.of("snapshots", snapshots))));
    Thread.sleep(300);
    Release.once(client, "first", 1003, 1, 3);
    dataOf(client.request(1003, 1, 4));
    return client;
  }

  private static void finish(WireClient client, int lastAction, Object data)
      throws IOException, InterruptedException {
    try (client) {
      dataOf(client.request(1003, lastAction, data));
      Thread.sleep(500);
      dataOf(client.request(1003, 2));
    }
  }

  private static void doChores(ServerProcess node) throws IOException {
    try (WireClient host = Release.guest(node, "fay");
        WireClient guest = Release.guest(node, "gus")) {
      JsonNode room = dataOf(host.request(1002, 2, Map.of("kind", "chores")));
      dataOf(guest.request(1002, 3, room));
      dataOf(host.request(1003, 1));
      assertThat(host.push(1002, 102).path("outcome")).hasSize(16);
    }
  }

  private void keepRecords(ServerProcess node) throws IOException {
    Path kept = Files.createDirectories(release.file("records"));
    for (Path old : Release.filesIn(kept)) {
      Files.delete(old);
    }
    for (Path record : Release.filesIn(node.dataDir().resolve("records"))) {
      Files.copy(record, kept.resolve(record.getFileName()));
    }
  }

  private void keepStore(ServerProcess node) throws IOException, SQLException {
    Path store = node.dataDir().resolve(Release.STORE);
    try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + store);
        Statement sql = file.createStatement()) {
      sql.executeUpdate("UPDATE receipts SET expires = expires + " + MILLENNIUM);
    }
    Files.copy(store, release.file("store.db"), StandardCopyOption.REPLACE_EXISTING);
    Path export = release.file("store.jsonl");
    Files.deleteIfExists(export);
    assertThat(node.run("store", "export", export.toString()).status()).isZero();
  }
}
