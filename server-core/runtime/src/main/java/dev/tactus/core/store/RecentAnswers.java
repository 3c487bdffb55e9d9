package dev.tactus.core.store;

import dev.tactus.core.service.Answer;
import dev.tactus.core.store.RequestRecord.KeptAnswer;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The latest successful answers to clients' keyed requests that the store has no record of. Past a
 * limit the oldest are forgotten. Safe on any thread.
 */
final class RecentAnswers {
  private static final int MOST_ANSWERS = 50_000;
  private static final int MOST_BYTES = 16 << 20;
  private static final Duration LIFETIME = Duration.ofMinutes(10);

  /** These requests leave their keys unused, so one key may have answers for different data. */
  private record Request(String slot, String digest) {}

  private record Remembered(KeptAnswer answer, long expiry) {}

  private final Scheduler clock;
  private final Map<Request, Remembered> oldestFirst = new LinkedHashMap<>();
  private long bytes;

  RecentAnswers(Scheduler clock) {
    this.clock = clock;
  }

  /** An answer that was too large to keep is left out, since its request may be a plain read. */
  synchronized void add(RequestSlot slot, String digest, KeptAnswer answer) {
    Remembered entry = new Remembered(answer, clock.nanos() + LIFETIME.toNanos());
    if (answer.code() == 200
        && oldestFirst.putIfAbsent(new Request(slot.name(), digest), entry) == null) {
      bytes += answer.size();
      trim();
    }
  }

  synchronized Optional<Answer> find(RequestSlot slot, String digest) {
    trim();
    return Optional.ofNullable(oldestFirst.get(new Request(slot.name(), digest)))
        .map(found -> found.answer().toAnswer());
  }

  private void trim() {
    long now = clock.nanos();
    for (Iterator<Remembered> entries = oldestFirst.values().iterator(); entries.hasNext(); ) {
      Remembered oldest = entries.next();
      if (oldest.expiry() > now && oldestFirst.size() <= MOST_ANSWERS && bytes <= MOST_BYTES) {
        return;
      }
      entries.remove();
      bytes -= oldest.answer().size();
    }
  }
}
