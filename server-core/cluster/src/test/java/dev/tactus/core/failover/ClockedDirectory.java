package dev.tactus.core.failover;

import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A directory whose lifetimes run on a test's clock, which Redis's can't. */
public final class ClockedDirectory implements ClusterDirectory {
  private record Kept<T>(T value, long until) {}

  private final Scheduler clock;
  private final Map<String, Kept<String>> names = new HashMap<>();
  private final Map<String, Kept<byte[]>> files = new HashMap<>();

  public ClockedDirectory(Scheduler clock) {
    this.clock = clock;
  }

  @Override
  public String get(String name) {
    return find(names, name).orElse("");
  }

  @Override
  public void lease(String name, String value, Duration lifetime) {
    names.put(name, new Kept<>(value, clock.nanos() + lifetime.toNanos()));
  }

  @Override
  public void putFile(String name, byte[] content, Duration lifetime) {
    files.put(name, new Kept<>(content, clock.nanos() + lifetime.toNanos()));
  }

  @Override
  public Optional<byte[]> file(String name) {
    return find(files, name);
  }

  private <T> Optional<T> find(Map<String, Kept<T>> among, String name) {
    return Optional.ofNullable(among.get(name))
        .filter(kept -> clock.nanos() < kept.until())
        .map(Kept::value);
  }
}
