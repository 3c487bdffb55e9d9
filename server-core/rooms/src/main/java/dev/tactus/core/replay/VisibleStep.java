package dev.tactus.core.replay;

import dev.tactus.core.match.Output;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one viewpoint saw of a step.
 *
 * @param pushes each as a broadcast, whoever it was sent to
 * @param state null if it didn't change
 */
public record VisibleStep(long tick, long nanos, List<Output.Push> pushes, @Nullable Json state) {
  int bytes() {
    int sum = state == null ? 0 : state.json().length;
    for (Output.Push push : pushes) {
      Encoded data = push.data();
      sum += data == null ? 0 : data.canonical().length;
    }
    return sum;
  }
}
