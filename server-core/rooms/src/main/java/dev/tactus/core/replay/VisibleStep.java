package dev.tactus.core.replay;

import dev.tactus.core.capture.Capture;
import dev.tactus.core.match.Output;
import dev.tactus.core.value.Encoded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one viewpoint saw of a step.
 *
 * @param pushes each as a broadcast, whoever it was sent to
 * @param state null if it didn't change
 */
public record VisibleStep(
    long tick, long nanos, List<Output.Push> pushes, @Nullable Capture state) {
  private static final int BYTES_A_VALUE = 24;

  /** About how much memory it holds. */
  int bytes() {
    int sum = state == null ? 0 : state.size() * BYTES_A_VALUE;
    for (Output.Push push : pushes) {
      Encoded data = push.data();
      sum += data == null ? 0 : data.canonical().length;
    }
    return sum;
  }
}
