package dev.tactus.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server's process, measured from outside. */
public final class Server implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("tcp://127\\.0\\.0\\.1:(\\d+)");
  private static final Pattern WEB_ADDRESS = Pattern.compile("ws://127\\.0\\.0\\.1:(\\d+)");
  private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");
  private static final int PATIENCE_SECONDS = 60;

  private final long startedAt = System.nanoTime();
  private final CompletableFuture<Duration> ready = new CompletableFuture<>();
  private final Process process;
  private final Path log;
  private volatile int port;

  Server(List<String> command, String readyLine, Path log) throws IOException {
    this.log = Files.createFile(log);
    this.process = new ProcessBuilder(command).redirectErrorStream(true).start();
    new Thread(() -> follow(readyLine), log.getFileName().toString()).start();
  }

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Reads to the end, since a full pipe would stall the server. */
  private void follow(String readyLine) {
    try (BufferedReader output = process.inputReader(UTF_8);
        Writer copy = Files.newBufferedWriter(log)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        copy.append(line).append('\n').flush();
        Matcher address = ADDRESS.matcher(line);
        if (port == 0 && address.find()) {
          port = Integer.parseInt(address.group(1));
        } else if (line.contains(readyLine)) {
          ready.complete(Duration.ofNanos(System.nanoTime() - startedAt));
        }
      }
      ready.completeExceptionally(new EOFException("the process ended"));
    } catch (IOException failure) {
      ready.completeExceptionally(failure);
    }
  }

  public void awaitReady() throws IOException {
    try {
      ready.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException failure) {
      throw new IOException("the server never became ready; see " + log, failure);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** It must have ended. */
  public int exitStatus() {
    return process.exitValue();
  }

  public boolean isServing() {
    return ready.isDone() && process.isAlive();
  }

  /** Its TCP port on loopback. */
  public int port() {
    return port;
  }

  /** Its WebSocket port on loopback. */
  public int webPort() throws IOException {
    Matcher address = WEB_ADDRESS.matcher(log());
    if (!address.find()) {
      throw new IOException("the server named no WebSocket; see " + log);
    }
    return Integer.parseInt(address.group(1));
  }

  /** What it has printed; whole once it is closed. */
  public String log() throws IOException {
    return Files.readString(log);
  }

  public Duration timeToReady() {
    return ready.join();
  }

  /** User and system time so far, of all its threads. */
  public Duration cpuTime() {
    return process
        .info()
        .totalCpuDuration()
        .orElseThrow(() -> new IllegalStateException("the server has ended; see " + log));
  }

  /** The size of the objects that survive a full collection. */
  public long liveHeapBytes() throws IOException, InterruptedException {
    Process jcmd =
        new ProcessBuilder(jdkTool("jcmd"), String.valueOf(process.pid()), "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String histogram = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    Matcher total = HISTOGRAM_TOTAL.matcher(histogram);
    if (jcmd.waitFor() != 0 || !total.find()) {
      throw new IOException("jcmd gave no histogram: " + histogram);
    }
    return Long.parseLong(total.group(1));
  }

  public long residentBytes() throws IOException {
    return 1024 * status("VmRSS:");
  }

  public long threads() throws IOException {
    return status("Threads:");
  }

  public long descriptors() throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/" + process.pid(), "fd"))) {
      return open.count();
    }
  }

  private long status(String field) throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("/proc/" + process.pid(), "status"))) {
      String line = lines.filter(one -> one.startsWith(field)).findFirst().orElseThrow();
      return Long.parseLong(line.replaceAll("\\D", ""));
    }
  }

  /** Stops the process where it is, or lets it go on. */
  public void setFrozen(boolean frozen) throws IOException, InterruptedException {
    String signal = (frozen ? "kill -STOP " : "kill -CONT ") + process.pid();
    if (new ProcessBuilder("sh", "-c", signal).start().waitFor() != 0) {
      throw new IOException("the server has ended; see " + log);
    }
  }

  /** As {@code kill -9}. */
  public void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  /** Asks it to stop, and kills it if it doesn't. */
  @Override
  public void close() {
    process.toHandle().destroy(); // Process.destroy would also cut off the rest of its log.
    process.onExit().completeOnTimeout(process, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    process.toHandle().destroyForcibly();
  }
}
