package dev.tactus.core.mend.jdk;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Random;

/** What a match has in place of the machine that it runs on. A replay has the same. */
public interface Environment {
  /** The match's start plus match time. */
  Instant now();

  Random random();

  ZoneId zone();

  Locale locale();
}
