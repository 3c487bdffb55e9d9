package dev.tactus.bench.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program that runs the workloads in {@code bench/skynet}: Tactus, or skynet itself. */
public final class LuaHost {
  private static final int PATIENCE_MINUTES = 10;

  private final List<String> command;
  private final Map<String, String> environment;
  private final Path workloads;
  private final Path logs;

  private LuaHost(List<String> command, Map<String, String> environment, Path home, Path logs) {
    this.command = command;
    this.environment = environment;
    this.workloads = home.resolve("bench/skynet");
    this.logs = logs;
  }

  /** The config needs a root. One that doesn't exist keeps skynet's own files from being used. */
  static LuaHost tactus(Path home, Path logs, String javaOptions) {
    String options = javaOptions + " " + System.getenv().getOrDefault("JAVA_OPTS", "");
    return new LuaHost(
        List.of(home.resolve("tactus").toString(), "skynet"),
        Map.of("SKYNET_ROOT", logs.resolve("none").toString(), "JAVA_OPTS", options),
        home,
        logs);
  }

  static Optional<LuaHost> skynet(Path home, Path logs) {
    Map<String, String> preload =
        Map.of("LD_PRELOAD", System.getenv().getOrDefault("SKYNET_PRELOAD", ""));
    return Optional.ofNullable(System.getenv("SKYNET_ROOT"))
        .map(root -> Path.of(root, "skynet"))
        .filter(Files::isExecutable)
        .map(program -> new LuaHost(List.of(program.toString()), preload, home, logs));
  }

  /** Runs a workload such as {@code idle 10000} in a new process, and returns its figures. */
  public Result run(String workload) throws IOException, InterruptedException {
    Path log = Files.createTempFile(logs, Path.of(command.get(0)).getFileName() + "-", ".log");
    List<String> line = new ArrayList<>(command);
    line.add(workloads.resolve("config").toString());
    ProcessBuilder builder =
        new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environmentFor(workload));
    Process process = builder.start();
    try {
      if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
        throw new IOException("the workload never ended; see " + log);
      }
    } finally {
      process.destroyForcibly();
    }
    return read(log);
  }

  /** The command that serves {@code echo.lua} until it is stopped. */
  List<String> echoCommand(int workers) {
    List<String> line = new ArrayList<>(List.of("env", "BENCH_THREADS=" + workers));
    environmentFor("echo").forEach((name, value) -> line.add(name + "=" + value));
    line.addAll(command);
    line.add(workloads.resolve("echo.config").toString());
    return line;
  }

  private Map<String, String> environmentFor(String workload) {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(
        Map.of("BENCH_DIR", workloads.toString(), "BENCH", workload, "BENCH_PROFILE", "false"));
    return all;
  }

  /**
   * The logger shares the workload's output, so the figures may start in the middle of one of its
   * lines.
   */
  private static Result read(Path log) throws IOException {
    try (Stream<String> lines = Files.lines(log)) {
      String last =
          lines
              .filter(one -> one.contains("{\""))
              .findFirst()
              .orElseThrow(() -> new IOException("the workload gave no figures; see " + log));
      return new Result(new ObjectMapper().readTree(last.substring(last.indexOf("{\""))));
    }
  }

  /** What a workload has printed. */
  public record Result(JsonNode figures) {
    public double get(String name) {
      return figures.required(name).asDouble();
    }
  }
}
