package dev.tactus.recorder;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** Logs one kind of trouble at most every ten seconds, since a full disk fails every append. */
final class ThrottledLog {
  private static final Duration GAP = Duration.ofSeconds(10);

  private final Logger log;
  private final Level level;
  private final InstantSource clock;
  private Instant lastLine = Instant.MIN;
  private long unlogged;

  ThrottledLog(Logger log, Level level, InstantSource clock) {
    this.log = log;
    this.level = level;
    this.clock = clock;
  }

  synchronized void report(String trouble) {
    Instant now = clock.instant();
    if (!now.isBefore(lastLine) && now.isBefore(lastLine.plus(GAP))) {
      unlogged++;
      return;
    }
    String others = unlogged == 0 ? "" : " (and " + unlogged + " more since the last such line)";
    log.atLevel(level).log("{}{}", trouble, others);
    lastLine = now;
    unlogged = 0;
  }
}
