package dev.tactus.simulation.backend;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The directory's names and files. */
final class DirectoryData {
  private record Expiring<T>(T value, Instant end) {}

  private final InstantSource clock;
  private final Map<String, Expiring<String>> names = new HashMap<>();
  private final Map<String, Expiring<byte[]>> files = new HashMap<>();

  DirectoryData(InstantSource clock) {
    this.clock = clock;
  }

  String get(String name) {
    return live(names.get(name)).orElse("");
  }

  void lease(String name, String value, Duration lifetime) {
    names.put(name, new Expiring<>(value, clock.instant().plus(lifetime)));
  }

  Optional<byte[]> file(String name) {
    return live(files.get(name));
  }

  void putFile(String name, byte[] content, Duration lifetime) {
    files.put(name, new Expiring<>(content, clock.instant().plus(lifetime)));
  }

  private <T> Optional<T> live(@Nullable Expiring<T> kept) {
    return kept != null && clock.instant().isBefore(kept.end())
        ? Optional.of(kept.value())
        : Optional.empty();
  }
}
