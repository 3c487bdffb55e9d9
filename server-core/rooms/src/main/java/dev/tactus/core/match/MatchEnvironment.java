package dev.tactus.core.match;

import dev.tactus.core.mend.jdk.Environment;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** What a game's mended code gets for the time, chance and the node's defaults. */
final class MatchEnvironment implements Environment {
  private final Match match;

  // These are parsed at their first use, since most games never ask.
  private @Nullable ZoneId zone;
  private @Nullable Locale locale;

  MatchEnvironment(Match match) {
    this.match = match;
  }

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
    if (zone == null) {
      String id = match.opening.getZone();
      zone = id.isEmpty() ? ZoneOffset.UTC : ZoneId.of(id);
    }
    return zone;
  }

  @Override
  public Locale locale() {
    if (locale == null) {
      locale = Locale.forLanguageTag(match.opening.getLocale());
    }
    return locale;
  }
}
