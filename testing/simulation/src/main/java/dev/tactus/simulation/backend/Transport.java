package dev.tactus.simulation.backend;

import java.io.IOException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * One node's way to the shared data. It runs each operation at most once, and never two at a time.
 * It may delay an operation, fail without running it, or fail and run it later.
 */
public interface Transport {
  /** Carries an operation of an asynchronous method. The stage may fail with any exception. */
  <T> CompletionStage<T> submit(Supplier<T> operation);

  /** Carries an operation of a blocking method. */
  <T> T call(Supplier<T> operation) throws IOException;

  /** Whether the owner table sees this node as connected. */
  boolean isConnected();
}
