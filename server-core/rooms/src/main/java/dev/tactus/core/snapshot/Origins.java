package dev.tactus.core.snapshot;

import dev.tactus.core.mend.jdk.RoomThreadRandom;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The objects that a restored room has already, so that a snapshot only names them. */
final class Origins {
  static final Origins NONE = new Origins(Map.of(), null);

  private final Map<String, Object> byName;
  private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
  private final @Nullable Constants constants;

  Origins(Map<String, Object> ofRoom, @Nullable Constants constants) {
    this.constants = constants;
    byName = new HashMap<>(ofRoom);
    byName.put("thread's random", RoomThreadRandom.current());
    byName.put("identity", Function.identity());
    byName.put("unary identity", UnaryOperator.identity());
    byName.forEach((name, object) -> names.put(object, name));
  }

  @Nullable String of(Object object) {
    String name = names.get(object);
    return name != null || constants == null ? name : constants.nameOf(object);
  }

  @Nullable Object find(String name) {
    Object object = byName.get(name);
    return object != null || constants == null ? object : constants.find(name);
  }
}
