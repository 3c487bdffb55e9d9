package dev.tactus.core.match;

import dev.tactus.core.mend.jdk.CurrentStep;
import dev.tactus.core.mend.jdk.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The outputs of the step that is running, in the order that they are to be released. */
final class Outbox {
  private static final int LIMIT = 100_000;

  private final Environment environment;
  private List<Output> made = new ArrayList<>();
  private @Nullable Thread stepper;

  Outbox(Environment environment) {
    this.environment = environment;
  }

  /** Runs a step, which ends by sealing its outputs. */
  List<Output> during(Supplier<List<Output>> step) {
    stepper = Thread.currentThread();
    return CurrentStep.run(environment, step);
  }

  /** Runs the game's code between steps, and drops its outputs. */
  void withoutOutputs(Runnable callback) {
    try {
      during(
          () -> {
            callback.run();
            return List.of();
          });
    } finally {
      seal();
    }
  }

  void requireStep() {
    if (!Thread.currentThread().equals(stepper)) {
      throw new IllegalStateException("a room was used outside its own callbacks");
    }
  }

  /** Adds an output that the game has asked for. Throws if the step has too many. */
  void offer(Output output) {
    requireStep();
    if (made.size() >= LIMIT) {
      throw new IllegalStateException("a step has at most " + LIMIT + " outputs");
    }
    made.add(output);
  }

  void add(Output output) {
    made.add(output);
  }

  int size() {
    return made.size();
  }

  void insert(int position, Output output) {
    made.add(position, output);
  }

  List<Output> seal() {
    stepper = null;
    if (made.isEmpty()) {
      return List.of();
    }
    List<Output> sealed = made;
    made = new ArrayList<>();
    return sealed;
  }
}
