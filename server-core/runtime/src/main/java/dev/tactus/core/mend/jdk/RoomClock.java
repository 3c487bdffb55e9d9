package dev.tactus.core.mend.jdk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The match's clock in a step, and otherwise the system's. Its statics replace the JDK's. */
public final class RoomClock extends Clock {
  private static final RoomClock UTC = new RoomClock(ZoneOffset.UTC);

  /** Null for the default zone, which a match may have another of. */
  private final @Nullable ZoneId zone;

  private RoomClock(@Nullable ZoneId zone) {
    this.zone = zone;
  }

  public static long currentTimeMillis() {
    Instant now = CurrentStep.now();
    return now == null ? System.currentTimeMillis() : now.toEpochMilli();
  }

  public static long nanoTime() {
    Instant now = CurrentStep.now();
    return now == null ? System.nanoTime() : Instant.EPOCH.until(now, ChronoUnit.NANOS);
  }

  public static Instant now() {
    return requireNonNullElseGet(CurrentStep.now(), Instant::now);
  }

  public static InstantSource system() {
    return UTC;
  }

  public static Clock systemUTC() {
    return UTC;
  }

  public static Clock systemDefaultZone() {
    return new RoomClock(null);
  }

  public static Clock system(ZoneId zone) {
    return new RoomClock(requireNonNull(zone));
  }

  public static Clock tickMillis(ZoneId zone) {
    return tick(system(zone), Duration.ofMillis(1));
  }

  public static Clock tickSeconds(ZoneId zone) {
    return tick(system(zone), Duration.ofSeconds(1));
  }

  public static Clock tickMinutes(ZoneId zone) {
    return tick(system(zone), Duration.ofMinutes(1));
  }

  @Override
  public Instant instant() {
    return now();
  }

  @Override
  public ZoneId getZone() {
    return zone == null ? Defaults.systemDefault() : zone;
  }

  @Override
  public Clock withZone(ZoneId other) {
    return system(other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RoomClock clock && Objects.equals(zone, clock.zone);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(zone);
  }
}
