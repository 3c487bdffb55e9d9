package dev.tactus.core.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One process of a local cluster. Its folder holds its start script, pid file and log.
 *
 * <p>It runs in the background, where Ctrl-C doesn't reach it, so that the cluster can stop in
 * order. It is tracked by its pid file, so it is found again if the user restarts it.
 */
final class ChildProcess {
  private static final int NOT_FOUND = 127;
  private static final int LAST_LINES = 5;
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./:=-]+");

  private final Path folder;
  private final String script;
  private @Nullable ProcessHandle process;
  private String lastPid = "";

  private ChildProcess(Path folder, String script) {
    this.folder = folder;
    this.script = script;
  }

  static ChildProcess node(Path folder, Path secret, List<String> command) {
    return new ChildProcess(
        folder,
        """
        cd %s
        TACTUS_SECRET=$(cat %s) %s >%s 2>>%s &
        echo $! >%s
        """
            .formatted(
                quote(Path.of("").toAbsolutePath()),
                quote(secret),
                command.stream().map(ChildProcess::quote).collect(Collectors.joining(" ")),
                quote(folder.resolve("banner")),
                quote(folder.resolve("log")),
                quote(folder.resolve("pid"))));
  }

  /** Redis handles Ctrl-C even in the background, so it runs as a daemon. */
  static ChildProcess redis(Path folder, String host, int port) {
    return new ChildProcess(
        folder,
        """
        cd %s
        redis-server --bind %s --port %d --appendonly yes --save '' --daemonize yes --pidfile pid --logfile log 2>>log
        """
            .formatted(quote(folder), host, port));
  }

  private static String quote(Object word) {
    String text = word.toString();
    return PLAIN_WORD.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  String name() {
    return folder.getFileName().toString();
  }

  Path log() {
    return folder.resolve("log");
  }

  String restartLine() {
    return "sh " + quote(folder.resolve("start"));
  }

  void start() throws IOException {
    Files.createDirectories(folder);
    Files.deleteIfExists(folder.resolve("pid"));
    Files.deleteIfExists(folder.resolve("banner"));
    Path start = Files.writeString(folder.resolve("start"), script);
    int status =
        new ProcessBuilder("sh", start.toString()).inheritIO().start().onExit().join().exitValue();
    if (status == NOT_FOUND) {
      throw new IOException(
          "there is no redis-server on the PATH; install it with `apt install redis-server` or `brew install redis`");
    }
    if (status != 0) {
      throw failure();
    }
  }

  /** Returns whether the process has ended or been replaced since the last check. */
  boolean refresh() {
    String pid = read("pid").strip();
    ProcessHandle before = process;
    if (before == null || !isRunning(before)) {
      boolean isNew = !pid.equals(lastPid) && pid.matches("\\d{1,18}");
      process = isNew ? ProcessHandle.of(Long.parseLong(pid)).orElse(null) : null;
    }
    lastPid = pid;
    return !Objects.equals(before, process);
  }

  /** A process that has ended counts as alive until it is reaped, but has no command. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  /** As of the last {@link #refresh}. */
  Optional<ProcessHandle> process() {
    return Optional.ofNullable(process);
  }

  boolean isGone() {
    return process == null;
  }

  /** Whether it has ended, as opposed to not having written its pid yet. */
  boolean hasEnded() {
    return process == null && !lastPid.isEmpty();
  }

  String banner() {
    return read("banner");
  }

  IOException failure() {
    List<String> lines = read("log").lines().toList();
    return new IOException(
        "%s didn't start. Its log, %s, ends:%n%s"
            .formatted(
                name(),
                log(),
                String.join(
                    "\n", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()))));
  }

  private String read(String file) {
    try {
      return new String(Files.readAllBytes(folder.resolve(file)), UTF_8);
    } catch (IOException notYet) {
      return "";
    }
  }
}
