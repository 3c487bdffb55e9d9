package dev.tactus.console;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes players' text safe for a terminal or a log. */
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
}
