package dev.tactus.core.mend.jdk;

import java.util.stream.BaseStream;

/** Keeps a step's streams on its own thread. */
public final class Streams {
  private Streams() {}

  /** Called with each stream that has just been made parallel. */
  public static void sequentialInStep(BaseStream<?, ?> stream) {
    if (CurrentStep.environment() != null) {
      BaseStream<?, ?> unused = stream.sequential();
    }
  }
}
