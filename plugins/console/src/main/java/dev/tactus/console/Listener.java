package dev.tactus.console;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The console's port, and its threads, which end when they have nothing to do. */
final class Listener implements AutoCloseable {
  static final int THREADS = 16;
  private static final int WAITING = 64;

  /** The JDK's server takes its limits from system properties alone. Times are in seconds. */
  private static final Map<String, String> LIMITS =
      Map.of(
          "jdk.httpserver.maxConnections", "256",
          "sun.net.httpserver.maxReqHeaderSize", "32768",
          "sun.net.httpserver.maxReqTime", "10",
          "sun.net.httpserver.maxRspTime", "3600",
          "sun.net.httpserver.nodelay", "true");

  private final HttpServer server;
  private final ThreadPoolExecutor threads;

  Listener(Settings settings, HttpHandler handler) throws IOException {
    LIMITS.forEach(System.getProperties()::putIfAbsent);
    InetAddress bind = InetAddress.getByName(settings.bind());
    server = HttpServer.create();
    try {
      server.bind(new InetSocketAddress(bind, settings.port()), WAITING);
    } catch (IOException taken) {
      server.stop(0);
      throw taken;
    }
    threads =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            30,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(WAITING),
            task -> new Thread(task, "console"));
    threads.allowCoreThreadTimeOut(true);
    server.setExecutor(threads);
    server.createContext("/", handler);
    server.start();
  }

  /** Where a program on this machine reaches it. */
  URI address() throws IOException {
    InetSocketAddress bound = server.getAddress();
    InetAddress host =
        bound.getAddress().isAnyLocalAddress()
            ? InetAddress.getLoopbackAddress()
            : bound.getAddress();
    try {
      return new URI("http", null, host.getHostAddress(), bound.getPort(), "/", null, null);
    } catch (URISyntaxException odd) {
      throw new IOException(odd);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
