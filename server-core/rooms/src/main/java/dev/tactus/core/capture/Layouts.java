package dev.tactus.core.capture;

import dev.tactus.core.value.Values;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The layouts of one generation's classes. Safe on any thread. */
final class Layouts {
  private final Values values;
  private final Map<Class<?>, Layout> known = new ConcurrentHashMap<>();

  Layouts(Values values) {
    this.values = values;
  }

  Layout of(Class<?> type) {
    Layout layout = known.get(type);
    return layout != null
        ? layout
        : known.computeIfAbsent(type, first -> Layout.of(type, values.shownClass(type)));
  }
}
