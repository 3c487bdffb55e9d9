package dev.tactus.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import redis.clients.jedis.UnifiedJedis;

/**
 * Remembers the last matches that this node has finished or archived, and ends them again if Redis
 * loses their ends. Otherwise a takeover would bring back a match whose players know its result.
 * Safe on any thread.
 */
final class EndedMatches implements AutoCloseable {
  static final int MOST_REMEMBERED = 65_536;

  /** The file has a ring of ids, and then how many were ever added. */
  private static final int ADDED = MOST_REMEMBERED;

  private final MappedFile file;
  private final UnifiedJedis client;
  private final JournalKeys keys;
  private final Logger log;
  private final AtomicBoolean isCheckDue = new AtomicBoolean();
  private final ScheduledExecutorService thread =
      new ScheduledThreadPoolExecutor(
          1, task -> Threads.daemon("redis-ended", task), new ThreadPoolExecutor.DiscardPolicy());

  /** It uses no pipeline, so it also works while a lost store has stopped those. */
  EndedMatches(Path path, UnifiedJedis client, JournalKeys keys, Logger log) throws IOException {
    this.file = MappedFile.open(path, ADDED + 1);
    this.client = client;
    this.keys = keys;
    this.log = log;
  }

  synchronized void add(long gameId) {
    long added = file.numbers.get(ADDED);
    file.numbers.put(Math.floorMod(added, MOST_REMEMBERED), gameId).put(ADDED, added + 1);
  }

  private synchronized List<Long> remembered() {
    int count = (int) Math.min(file.numbers.get(ADDED), MOST_REMEMBERED);
    return IntStream.range(0, count).mapToObj(file.numbers::get).toList();
  }

  /** Ends those that Redis has as running, and blocks. Their records lack their last steps. */
  void check() throws IOException {
    List<Long> ended = remembered();
    if (ended.isEmpty()) {
      return;
    }
    Set<String> running = new HashSet<>();
    for (int shard = 0; shard < JournalKeys.SHARDS; shard++) {
      String list = keys.running(shard);
      running.addAll(Failures.checked(() -> client.hkeys(list)));
    }
    for (long gameId : ended) {
      if (running.remove(Long.toUnsignedString(gameId))) {
        MatchWriter.finishWhoeverOwns(keys, gameId).run(client);
        log.error(
            "Redis has lost the end of room {}, so it is ended again, and its record is set aside",
            Long.toUnsignedString(gameId));
      }
    }
  }

  /** Checks on another thread, as soon as Redis answers. */
  void checkSoon() {
    checkAfter(0);
  }

  private void checkAfter(int seconds) {
    if (isCheckDue.compareAndSet(false, true)) {
      thread.schedule(this::checkOrRetry, seconds, SECONDS);
    }
  }

  private void checkOrRetry() {
    isCheckDue.set(false);
    try {
      check();
    } catch (IOException | RuntimeException failure) {
      log.debug("The ended matches are checked again in a second: {}", failure.getMessage());
      checkAfter(1);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    file.close();
  }
}
