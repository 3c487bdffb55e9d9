package dev.tactus.core.capture;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The captures of the immutable instances that this step or the last one has shown. */
final class CaptureCache {
  private IdentityHashMap<Object, Object> current = new IdentityHashMap<>(2);
  private IdentityHashMap<Object, Object> previous = new IdentityHashMap<>(2);

  @Nullable Object find(Object instance) {
    Object captured = current.get(instance);
    if (captured == null) {
      captured = previous.get(instance);
      if (captured != null) {
        current.put(instance, captured);
      }
    }
    return captured;
  }

  void add(Object instance, Object captured) {
    current.put(instance, captured);
  }

  void onStepBegins() {
    IdentityHashMap<Object, Object> oldest = previous;
    oldest.clear();
    previous = current;
    current = oldest;
  }
}
