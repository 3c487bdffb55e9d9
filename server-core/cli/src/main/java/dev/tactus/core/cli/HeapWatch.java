package dev.tactus.core.cli;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a process that is out of memory, so that it is restarted. A heap that is nearly full can
 * keep the collector busy for hours, and never cause an {@link OutOfMemoryError}.
 */
final class HeapWatch {
  /** The JVM's own status for {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int STATUS = 3;

  private static final Logger LOG = LoggerFactory.getLogger("node");
  private static final long SAMPLE_MILLIS = 1000;

  /** In this many seconds in a row, the heap must be full and pauses take half of the time. */
  private static final int BAD_SAMPLES = 10;

  private static final double FULL = 0.9;

  private final Runnable flushLog;

  HeapWatch(Runnable flushLog) {
    this.flushLog = flushLog;
  }

  void start() {
    Thread.setDefaultUncaughtExceptionHandler(this::onUncaught);
    // It has a thread of its own, since such a collector starves the timers.
    Thread thread = new Thread(this::watch, "heap");
    thread.setDaemon(true);
    thread.start();
  }

  private void onUncaught(Thread thread, Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      exit(failure.toString());
    }
    LOG.error("The thread {} has died", thread.getName(), failure);
  }

  private void watch() {
    Runtime jvm = Runtime.getRuntime();
    long paused = 0;
    for (int bad = 0; bad < BAD_SAMPLES; ) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SAMPLE_MILLIS));
      boolean isFull = jvm.totalMemory() - jvm.freeMemory() > FULL * jvm.maxMemory();
      long before = paused;
      paused = isFull ? pausedMillis() : 0;
      bad = before > 0 && paused - before > SAMPLE_MILLIS / 2 ? bad + 1 : 0;
    }
    exit("its heap is full, and the collector takes most of the time");
  }

  /** The concurrent collectors report their cycles too, which stop nothing. */
  private static long pausedMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> !collector.getName().endsWith("Cycles"))
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }

  private void exit(String cause) {
    try {
      LOG.error("The node is out of memory, so it exits to be restarted: {}", cause);
      flushLog.run();
    } finally {
      Runtime.getRuntime().halt(STATUS);
    }
  }
}
