package dev.tactus.core.mend;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The JDK's calls that a game can't make in a step, since a replay couldn't repeat them. */
final class RefusedCalls {
  private static final String THREADS =
      "A room runs on no other thread. Use room.timers(), or call a service.";
  private static final String OUTSIDE =
      "A room can't reach files, the network or other programs. Use an asset, room.store() or a service.";
  private static final String MACHINE =
      "The answer depends on the machine. Use a setting, or the room's options.";
  static final String IDENTITY =
      "An object's identity has another hash in each run. Give the object an id.";

  private RefusedCalls() {}

  /** Why a room can't make this call, and what to do instead. Null if it can. */
  static @Nullable String reasonFor(Member call) {
    String name = call.name();
    return switch (call.owner()) {
      case "java/lang/Thread" ->
          ifOneOf(name, THREADS, "start", "startVirtualThread", "getId", "threadId");
      case "java/util/concurrent/ExecutorService",
          "java/util/concurrent/ScheduledExecutorService",
          "java/util/concurrent/ThreadPoolExecutor",
          "java/util/concurrent/ScheduledThreadPoolExecutor",
          "java/util/concurrent/ForkJoinPool",
          "java/util/Timer" ->
          name.matches("execute|submit|invoke.*|schedule.*") ? THREADS : null;
      case "java/util/concurrent/CompletableFuture", "java/util/concurrent/CompletionStage" ->
          name.matches(".*Async|.*Timeout|delayedExecutor") ? THREADS : null;
      case "java/nio/file/Files", "java/net/http/HttpClient", "java/sql/Connection" -> OUTSIDE;
      case "java/io/FileInputStream",
          "java/io/FileReader",
          "java/io/FileOutputStream",
          "java/io/FileWriter",
          "java/io/RandomAccessFile",
          "java/net/Socket",
          "java/net/DatagramSocket" ->
          ifOneOf(name, OUTSIDE, "<init>");
      case "java/io/File" ->
          ifOneOf(
              name,
              OUTSIDE,
              "exists",
              "isFile",
              "isDirectory",
              "length",
              "lastModified",
              "list",
              "listFiles");
      case "java/util/Scanner" ->
          call.descriptor().matches("\\(Ljava/(io/File|nio/file/Path);.*") ? OUTSIDE : null;
      case "java/nio/channels/FileChannel", "java/nio/channels/SocketChannel" ->
          ifOneOf(name, OUTSIDE, "open");
      case "java/net/HttpURLConnection" ->
          ifOneOf(name, OUTSIDE, "connect", "getInputStream", "getOutputStream", "getResponseCode");
      case "java/sql/DriverManager", "javax/sql/DataSource" ->
          ifOneOf(name, OUTSIDE, "getConnection");
      case "java/lang/ProcessBuilder" -> ifOneOf(name, OUTSIDE, "start");
      case "java/lang/Runtime" ->
          name.equals("exec")
              ? OUTSIDE
              : ifOneOf(
                  name, MACHINE, "availableProcessors", "freeMemory", "totalMemory", "maxMemory");
      case "java/lang/System" ->
          name.equals("identityHashCode")
              ? IDENTITY
              : ifOneOf(name, MACHINE, "getenv", "getProperty", "getProperties");
      case "java/lang/Boolean", "java/lang/Integer", "java/lang/Long" ->
          ifOneOf(name, MACHINE, "getBoolean", "getInteger", "getLong");
      case "java/lang/management/ManagementFactory", "java/net/InetAddress" -> MACHINE;
      case "dev/tactus/api/PluginContext" ->
          ifOneOf(
              name,
              "The record wouldn't keep those settings. Read them in rooms(plugin).",
              "config");
      default -> null;
    };
  }

  private static @Nullable String ifOneOf(String name, String reason, String... names) {
    return Arrays.asList(names).contains(name) ? reason : null;
  }
}
