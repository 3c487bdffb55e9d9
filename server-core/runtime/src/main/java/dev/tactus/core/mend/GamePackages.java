package dev.tactus.core.mend;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Tells a game's own classes from the libraries that it bundles. Both are mended, but only the
 * game's are refused anything: a library's threads and caches are its own affair, and its user
 * couldn't change them.
 */
record GamePackages(List<String> prefixes) {
  private static final Pattern ORGANISATION =
      Pattern.compile("^(\\w+/(github|gitlab)/[^/]+/|([^/]+/){0,2})");

  /**
   * The game has all that shares an organisation, such as {@code com/example}, with an extension.
   */
  static GamePackages around(Set<String> extensions) {
    return new GamePackages(
        extensions.stream()
            .flatMap(name -> ORGANISATION.matcher(name).results())
            .map(MatchResult::group)
            .distinct()
            .toList());
  }

  boolean contains(String className) {
    for (String prefix : prefixes) {
      if (prefix.isEmpty() ? className.indexOf('/') < 0 : className.startsWith(prefix)) {
        return !className.contains("/shaded/");
      }
    }
    return false;
  }
}
