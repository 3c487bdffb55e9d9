package dev.tactus.core.match;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outputs of the step that is running, in the order that they are to be released. */
final class Outbox {
  private static final int LIMIT = 100_000;

  private List<Output> made = new ArrayList<>();
  private @Nullable Thread stepper;

  void open() {
    stepper = Thread.currentThread();
  }

  /** Runs the game's code between steps, and drops its outputs. */
  void withoutOutputs(Runnable callback) {
    open();
    try {
      callback.run();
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
