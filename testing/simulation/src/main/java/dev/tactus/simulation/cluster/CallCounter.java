package dev.tactus.simulation.cluster;

import static java.util.Objects.requireNonNull;

import dev.tactus.simulation.world.Traffic;
import dev.tactus.spi.cluster.ClusterDirectory;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the calls that a node makes to the journal, the owner table and the store. A call's bytes
 * are those of its arguments and its result, without Redis's own framing.
 */
final class CallCounter {
  /** These only change the client. */
  private static final Set<String> LOCAL =
      Set.of(
          "name",
          "open",
          "close",
          "join",
          "writeAs",
          "priority",
          "ownerTable",
          "directory",
          "equals",
          "hashCode",
          "toString",
          "position");

  private CallCounter() {}

  static <T> T wrap(Class<T> type, T real, Traffic traffic) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getName().equals("equals")
                    ? System.identityHashCode(proxy) == System.identityHashCode(arguments[0])
                    : call(real, method, arguments, traffic)));
  }

  private static @Nullable Object call(
      Object real, Method method, Object @Nullable [] arguments, Traffic traffic) throws Throwable {
    Object result;
    try {
      result = method.invoke(real, arguments);
    } catch (InvocationTargetException failure) {
      throw requireNonNull(failure.getCause());
    }
    String name = method.getName();
    if (real instanceof Frames) {
      traffic.add("readLatest", 0, result instanceof Frame frame ? frame.size() : 0);
    } else if (result instanceof CompletionStage<?> answer) {
      traffic.add(name, 1, sizeOf(arguments));
      answer.thenAccept(value -> traffic.add(name, 0, sizeOf(value)));
    } else if (!LOCAL.contains(name) && !name.equals("release")) {
      traffic.add(name, 1, sizeOf(arguments) + sizeOf(result));
    }
    if (result instanceof OwnerTable table) {
      return wrap(OwnerTable.class, table, traffic);
    }
    if (result instanceof ClusterDirectory directory) {
      return wrap(ClusterDirectory.class, directory, traffic);
    }
    return result instanceof Frames frames ? wrap(Frames.class, frames, traffic) : result;
  }

  private static long sizeOf(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof Frame frame) {
      return frame.size();
    } else if (value instanceof Object[] all) {
      return sizeOf(Arrays.asList(all));
    } else if (value instanceof Collection<?> all) {
      return all.stream().mapToLong(CallCounter::sizeOf).sum();
    } else if (value instanceof Map<?, ?> map) {
      return sizeOf(map.keySet()) + sizeOf(map.values());
    } else if (value instanceof Optional<?> maybe) {
      return sizeOf(maybe.orElse(null));
    } else if (value instanceof java.lang.Record fields) {
      return Stream.of(fields.getClass().getRecordComponents())
          .mapToLong(field -> sizeOf(read(field, fields)))
          .sum();
    }
    return value == null ? 0 : Long.BYTES;
  }

  private static @Nullable Object read(RecordComponent field, Object owner) {
    try {
      return field.getAccessor().invoke(owner);
    } catch (ReflectiveOperationException hidden) {
      throw new IllegalStateException(hidden);
    }
  }
}
