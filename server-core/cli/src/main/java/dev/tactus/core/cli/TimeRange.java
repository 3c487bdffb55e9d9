package dev.tactus.core.cli;

import dev.tactus.core.config.ConfException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** A whole day or one moment, as a flag gives it. Without an offset, it is in UTC. */
record TimeRange(Instant first, Instant last) {
  static final TimeRange ALWAYS = new TimeRange(Instant.MIN, Instant.MAX);

  static TimeRange parse(String flag, @Nullable String text) {
    if (text == null) {
      return ALWAYS;
    }
    try {
      String iso = text.strip().replace(' ', 'T');
      if (!iso.contains("T")) {
        Instant start = LocalDate.parse(iso).atStartOfDay().toInstant(ZoneOffset.UTC);
        return new TimeRange(start, start.plus(Duration.ofDays(1)).minusNanos(1));
      }
      Instant moment =
          DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC).parse(iso, Instant::from);
      return new TimeRange(moment, moment);
    } catch (DateTimeParseException wrong) {
      throw new ConfException(
          flag + " takes a day such as 2026-03-01 or a time such as 2026-03-01T18:30, not " + text);
    }
  }

  boolean contains(Instant moment) {
    return !moment.isBefore(first) && !moment.isAfter(last);
  }
}
