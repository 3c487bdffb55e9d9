package dev.tactus.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.nio.channels.AsynchronousChannelGroup;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;

/**
 * The daemon threads of all clients, each set started at its first use. The JDK's own defaults
 * would add a thread for each event of a burst.
 */
final class SharedThreads {
  private static final int COUNT = Math.max(2, Runtime.getRuntime().availableProcessors());

  static final ScheduledExecutorService LOOPS = pool("tactus-client");

  private SharedThreads() {}

  static final class Tcp {
    static final AsynchronousChannelGroup GROUP = group();

    private Tcp() {}
  }

  static final class Udp {
    static final UdpReader READER = new UdpReader(daemons("tactus-client-udp"));

    private Udp() {}
  }

  static final class Web {
    static final HttpClient HTTP =
        HttpClient.newBuilder().executor(pool("tactus-client-web")).build();

    private Web() {}
  }

  private static ScheduledExecutorService pool(String name) {
    ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(COUNT, daemons(name));
    pool.setRemoveOnCancelPolicy(true); // Nearly every deadline is cancelled.
    return pool;
  }

  private static AsynchronousChannelGroup group() {
    try {
      return AsynchronousChannelGroup.withFixedThreadPool(COUNT, daemons("tactus-client-tcp"));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
