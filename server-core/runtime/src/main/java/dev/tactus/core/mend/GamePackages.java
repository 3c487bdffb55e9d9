package dev.tactus.core.mend;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Tells a game's own classes from the libraries that it bundles. Both are mended, but only the
 * game's are refused anything: a library's threads and caches are its own affair, and its user
 * couldn't change them.
 *
 * @param organisations those of its extensions, such as {@code com/example/}
 */
record GamePackages(List<String> organisations) {
  private static final Pattern ORGANISATION =
      Pattern.compile("^(\\w+/(github|gitlab)/[^/]+/|[^/]+/[^/]+/)");

  /** A published library's package begins with a domain, or is one of a few famous ones. */
  private static final Pattern PUBLISHED =
      Pattern.compile(
          "([a-z]{2,3}/[^/]+|kotlinx?|scala|groovy|clojure|javax|jakarta|redis|okhttp3|okio|retrofit2|reactor|akka|javassist|software|tools|META-INF)/");

  static GamePackages around(Set<String> extensions) {
    return new GamePackages(
        extensions.stream()
            .flatMap(name -> ORGANISATION.matcher(name).results())
            .map(MatchResult::group)
            .distinct()
            .toList());
  }

  boolean contains(String className) {
    return !className.contains("/shaded/")
        && (organisations.stream().anyMatch(className::startsWith)
            || !PUBLISHED.matcher(className).lookingAt());
  }
}
