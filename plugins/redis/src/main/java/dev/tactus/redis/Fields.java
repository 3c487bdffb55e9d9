package dev.tactus.redis;

import dev.tactus.spi.store.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The flat list of strings that a store script answers with, read from the front. */
final class Fields {
  private final List<String> all;
  private int next;

  Fields(List<String> all) {
    this.all = all;
  }

  boolean hasMore() {
    return next < all.size();
  }

  boolean startsWith(String text) {
    return hasMore() && all.get(next).equals(text);
  }

  String text() {
    return all.get(next++);
  }

  long number() {
    return Long.parseLong(text());
  }

  Entry entry() {
    return new Entry(text(), text(), number());
  }

  /** Reads the next {@code count} strings as a list of their own. */
  Fields take(int count) {
    next += count;
    return new Fields(all.subList(next - count, next));
  }

  <T> List<T> rest(Function<Fields, T> item) {
    List<T> items = new ArrayList<>();
    while (hasMore()) {
      items.add(item.apply(this));
    }
    return List.copyOf(items);
  }
}
