package dev.tactus.core.cli;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes players' and files' text safe for a terminal. */
final class Printable {
  /** Escape sequences, line breaks, and the marks that reorder text. */
  private static final Pattern ACTIVE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  /** The escapes are JSON's, so a line of JSON keeps its meaning. */
  static String of(String text) {
    return ACTIVE
        .matcher(text)
        .replaceAll(
            found ->
                found
                    .group()
                    .chars()
                    .mapToObj("\\\\u%04x"::formatted)
                    .collect(Collectors.joining()));
  }

  /** As {@link #of(String)}, cut to {@code width} characters. */
  static String of(String text, int width) {
    String safe = of(text.substring(0, Math.min(text.length(), 2 * width + 2)));
    return safe.codePointCount(0, safe.length()) <= width
        ? safe
        : safe.substring(0, safe.offsetByCodePoints(0, width - 3)) + "...";
  }

  /** A match's time, as {@code 1:02:03} or {@code 2:03}. */
  static String time(long seconds) {
    return seconds < 3600
        ? String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60)
        : String.format(
            Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
}
