package dev.tactus.core.match;

import dev.tactus.core.mend.jdk.Environment;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Random;

/** What a game's mended code gets for the time, chance and the node's defaults. */
record MatchEnvironment(Match match) implements Environment {
  @Override
  public Instant now() {
    return Instant.ofEpochMilli(match.opening.getStartedMillis()).plusNanos(match.nanos());
  }

  @Override
  public Random random() {
    return match.random;
  }

  /** A match that has moved here from format 1 has none. */
  @Override
  public ZoneId zone() {
    return match.opening.getZone().isEmpty() ? ZoneOffset.UTC : ZoneId.of(match.opening.getZone());
  }

  @Override
  public Locale locale() {
    return Locale.forLanguageTag(match.opening.getLocale());
  }
}
