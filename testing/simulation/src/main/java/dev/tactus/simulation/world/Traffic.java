package dev.tactus.simulation.world;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts messages and their bytes, by the name of their method. */
public final class Traffic {
  public record Count(long messages, long bytes) {
    public static final Count NONE = new Count(0, 0);

    public Count plus(Count more) {
      return new Count(messages + more.messages, bytes + more.bytes);
    }
  }

  private @Nullable Map<String, Count> counts;

  /** With null, it stops counting. */
  public void countInto(@Nullable Map<String, Count> totals) {
    counts = totals;
  }

  public void add(String method, long messages, long bytes) {
    if (counts != null) {
      counts.merge(method, new Count(messages, bytes), Count::plus);
    }
  }
}
