package dev.tactus.bench.plugin;

import com.sun.management.ThreadMXBean;
import dev.tactus.api.Metrics;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reports figures that only the node's own process can read. */
public final class Probe implements Service {
  public static final int TYPE = 2910;
  public static final int READ = 1;

  /**
   * Ticks are those of rooms. They, the requests and the allocated bytes count from the node's
   * start.
   */
  public record Vitals(
      long nanos,
      long allocatedBytes,
      long residentBytes,
      long requests,
      long ticksOnTime,
      long ticksRun,
      long rooms,
      long players) {}

  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  /** Kept, so that the total doesn't fall when a thread ends. */
  private final Map<Long, Long> allocatedByThread = new HashMap<>();

  Probe(ServiceContext context) {
    context.publicRoute(
        TYPE,
        READ,
        Void.class,
        request -> request.reply(read(context.plugin().metrics().readings())));
  }

  private Vitals read(List<Metrics.Reading> meters) {
    long onTime = sum(meters, "room_ticks", "on_time");
    return new Vitals(
        System.nanoTime(),
        allocatedBytes(),
        residentBytes(),
        sum(meters, "requests"),
        onTime,
        onTime + sum(meters, "room_ticks", "late"),
        sum(meters, "rooms"),
        sum(meters, "players"));
  }

  private static long sum(List<Metrics.Reading> meters, String name, String... tags) {
    return meters.stream()
        .filter(one -> one.name().equals(name) && one.tags().values().containsAll(List.of(tags)))
        .mapToLong(one -> (long) one.value())
        .sum();
  }

  private long allocatedBytes() {
    for (long thread : threads.getAllThreadIds()) {
      allocatedByThread.merge(
          thread, Math.max(0, threads.getThreadAllocatedBytes(thread)), Math::max);
    }
    return allocatedByThread.values().stream().mapToLong(Long::longValue).sum();
  }

  private static long residentBytes() {
    try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
      String line = status.filter(one -> one.startsWith("VmRSS:")).findFirst().orElseThrow();
      return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
