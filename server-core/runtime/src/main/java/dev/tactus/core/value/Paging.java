package dev.tactus.core.value;

import dev.tactus.api.TactusException;
import dev.tactus.spi.admin.NodeControl;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;

/** Cuts a page from a list that may be long, in the memory of one page. */
public final class Paging {
  private Paging() {}

  /** The first {@code limit} items in this order. Throws a 400 for a limit that no page has. */
  public static <T> List<T> first(int limit, Stream<T> items, Comparator<T> order) {
    requireLimit(limit);
    Queue<T> kept = new PriorityQueue<>(order.reversed());
    items.forEach(
        item -> {
          kept.add(item);
          if (kept.size() > limit) {
            kept.remove();
          }
        });
    return kept.stream().sorted(order).toList();
  }

  public static void requireLimit(int limit) {
    if (limit < 1 || limit > NodeControl.PAGE) {
      throw new TactusException(
          400, "bad_data", "A page has from 1 to " + NodeControl.PAGE + " entries.");
    }
  }
}
