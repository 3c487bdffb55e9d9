package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.service.ServiceCell;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** Runs a room's steps, and knows while the game's code runs. */
public interface StepWatcher {
  StepWatcher NONE = new StepWatcher() {};

  /** How a room's time under watch has ended. */
  enum Outcome {
    /** The match is over, or has run for long enough to be trusted. */
    SURVIVED,
    /** It has stopped, and may be restored again. */
    STOPPED,
    /** One of its steps never returned. */
    STUCK
  }

  /**
   * The room's first turn.
   *
   * @param lostTime how long it may take to get back to where its last run has ended
   */
  default void start(ServiceCell cell, Duration lostTime) {}

  /** Runs the step on the room's turn: on this one, or on a later one. */
  default void run(ServiceCell cell, Runnable step) {
    step.run();
  }

  /** The stage completes when the match's next owner would know. Safe on any thread. */
  default CompletionStage<?> close(Outcome outcome) {
    return completedFuture(null);
  }
}
