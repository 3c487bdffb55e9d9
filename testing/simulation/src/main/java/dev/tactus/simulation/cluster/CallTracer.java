package dev.tactus.simulation.cluster;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.ownership.Keys;
import dev.tactus.core.service.Failures;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.NodeProcess;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts and logs the calls that a node makes to the journal, the owner table and the store. A
 * call's bytes are those of its arguments and its result, without Redis's own framing.
 */
public final class CallTracer {
  /** What it counts as the method of a call that an idle node makes too. */
  public static final String PERIODIC = "periodic";

  private static final long RENEWAL_INTERVAL = 1000 * EventQueue.MILLIS;

  private static final Set<String> NEVER_SENT =
      Set.of(
          "name",
          "open",
          "close",
          "join",
          "writeAs",
          "priority",
          "ownerTable",
          "directory",
          "hashCode",
          "toString");

  private final NodeProcess process;
  private final Traffic traffic;
  private long nextRenewal;

  CallTracer(NodeProcess process, Traffic traffic) {
    this.process = process;
    this.traffic = traffic;
  }

  <T> T wrap(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, given) -> {
              List<Object> arguments = given == null ? List.of() : Arrays.asList(given);
              return method.getName().equals("equals")
                  ? isSame(proxy, arguments.get(0))
                  : call(real, method, arguments);
            }));
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Object one, Object other) {
    return one == other;
  }

  private @Nullable Object call(Object real, Method method, List<Object> arguments)
      throws Throwable {
    Object result;
    try {
      result = method.invoke(real, arguments.toArray());
    } catch (InvocationTargetException failure) {
      throw requireNonNull(failure.getCause());
    }
    String name = isPeriodic(method.getName(), arguments) ? PERIODIC : method.getName();
    if (real instanceof Frames) {
      traffic.add("readLatest", 0, result instanceof Frame frame ? frame.size() : 0);
    } else if (result instanceof CompletionStage<?> answer) {
      traffic.add(name, 1, sizeOf(arguments));
      answer.whenComplete((value, failure) -> onAnswer(name, arguments, value, failure));
    } else if (!NEVER_SENT.contains(name) && !name.equals("release")) {
      traffic.add(name, 1, sizeOf(arguments) + sizeOf(result));
    }
    if (result instanceof OwnerTable table) {
      return wrap(OwnerTable.class, table);
    }
    if (result instanceof ClusterDirectory directory) {
      return wrap(ClusterDirectory.class, directory);
    }
    return result instanceof Frames frames ? wrap(Frames.class, frames) : result;
  }

  /** A node renews its lease each second, and checks now and then on builds and boot services. */
  private boolean isPeriodic(String method, List<Object> arguments) {
    if (method.equals("renew") && process.nanos() >= nextRenewal) {
      nextRenewal = process.nanos() + RENEWAL_INTERVAL;
      return true;
    }
    return (method.equals("get") && arguments.get(0).toString().startsWith("fresh:"))
        || (method.equals("owner") && arguments.get(0).toString().startsWith(Keys.BOOT));
  }

  private void onAnswer(
      String name, List<Object> arguments, @Nullable Object value, @Nullable Throwable failure) {
    traffic.add(name, 0, sizeOf(value));
    if (!(value instanceof OwnerTable.Renewal)) {
      process.events.log(
          () ->
              "redis %d %s%s: %s"
                  .formatted(
                      process.id,
                      name,
                      name.equals("append") || name.equals("roll")
                          ? arguments.subList(0, 1)
                          : arguments,
                      failure == null ? value : Failures.unwrap(failure)));
    }
  }

  private static long sizeOf(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof Frame frame) {
      return frame.size();

    } else if (value instanceof Collection<?> all) {
      return all.stream().mapToLong(CallTracer::sizeOf).sum();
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
