package dev.tactus.core.room;

import java.time.Duration;

/** Hears when a room's game code runs, on the room's turn. */
public interface StepWatcher {
  StepWatcher NONE = new StepWatcher() {};

  /** How long a restored match is watched after the point where its last run may have died. */
  Duration PROBATION = Duration.ofSeconds(60);

  default void beforeStep() {}

  default void afterStep() {}

  /** The watch is over. {@code hasSurvived} is false if the room was suspended during it. */
  default void close(boolean hasSurvived) {}
}
