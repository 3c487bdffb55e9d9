package dev.tactus.core.service;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One service's handlers, by method. Used on its turn. */
final class Methods {
  /** Most messages repeat the last method, and a service with one handler needs no map. */
  private @Nullable Handler<?> last;

  private Map<String, Handler<?>> all = Map.of();
  private @Nullable Function<String, Handler<?>> fallback;

  /** Returns false if the method has a handler already. */
  boolean add(Handler<?> handler) {
    if (last == null) {
      last = handler;
      return true;
    }
    if (all.isEmpty()) {
      all = new HashMap<>(Map.of(last.method(), last));
    }
    return all.putIfAbsent(handler.method(), handler) == null;
  }

  void fallBackOn(Function<String, Handler<?>> others) {
    fallback = others;
  }

  @Nullable Handler<?> find(String method) {
    if (last != null && last.method().equals(method)) {
      return last;
    }
    Handler<?> found = all.get(method);
    if (found == null) {
      return fallback == null ? null : fallback.apply(method);
    }
    last = found;
    return found;
  }
}
