package dev.tactus.core.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The end of an error message, which suggests the known word nearest to {@code word}. */
  public static String hint(String prefix, String word, Collection<String> known) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    String typed = word.toLowerCase(Locale.ROOT);
    return known.stream()
        .sorted()
        .min(Comparator.comparing(candidate -> distance.apply(typed, candidate)))
        .map(nearest -> "; did you mean " + prefix + nearest + "?")
        .orElse("");
  }

  /** The error for a key that {@code section} doesn't have. */
  public static ConfException unknownKey(String section, String key, Collection<String> known) {
    String prefix = section.isEmpty() ? "" : section + ".";
    return new ConfException("unknown key " + prefix + key + hint(prefix, key, known));
  }
}
