package dev.tactus.core.capture;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** What is known of the instances that this step or the last one has shown. */
final class CaptureCache {
  private IdentityHashMap<Object, Object> current = new IdentityHashMap<>(2);
  private IdentityHashMap<Object, Object> previous = new IdentityHashMap<>(2);

  @Nullable Object find(Object instance) {
    Object known = current.get(instance);
    if (known == null) {
      known = previous.get(instance);
      if (known != null) {
        current.put(instance, known);
      }
    }
    return known;
  }

  void add(Object instance, Object known) {
    current.put(instance, known);
  }

  void onStepBegins() {
    IdentityHashMap<Object, Object> oldest = previous;
    oldest.clear();
    previous = current;
    current = oldest;
  }
}
