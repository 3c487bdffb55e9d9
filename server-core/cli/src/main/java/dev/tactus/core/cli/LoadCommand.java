package dev.tactus.core.cli;

import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Scalars;
import dev.tactus.core.load.LoadRun;
import dev.tactus.core.load.Report;
import dev.tactus.core.load.Script;
import dev.tactus.core.load.ScriptReader;
import dev.tactus.core.load.Target;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description = "Turns records into bots, and reports rate, errors and latency.",
    footer = "%nExample: tactus record load data/records --bots 200 --speed 2 --duration 1m")
final class LoadCommand implements Callable<Integer> {
  private static final int MAX_BOTS = 50_000;
  private static final Duration MAX_DURATION = Duration.ofHours(24);

  @Parameters(arity = "1..*", paramLabel = "PATH", description = "Records, or folders of them.")
  private List<Path> paths = new ArrayList<>();

  @Option(names = "--bots", paramLabel = "N", description = "How many connections. Default: 10.")
  private int bots = 10;

  @Option(
      names = "--speed",
      paramLabel = "X",
      description = "How many times the recorded speed. Default: 1.")
  private double speed = 1;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "How long, as in 90s or 5m. Default: 30s.")
  private String duration = "30s";

  @Option(names = "--json", description = "Prints the report as JSON.")
  private boolean json;

  @Mixin private TargetOptions listener = new TargetOptions();

  private final Terminal terminal;

  LoadCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException, ReflectiveOperationException {
    if (bots < 1 || bots > MAX_BOTS) {
      throw new ConfException("--bots must be from 1 to " + MAX_BOTS + ", not " + bots);
    }
    if (Double.isNaN(speed) || speed < 0.01 || speed > 1000) {
      throw new ConfException("--speed must be from 0.01 to 1000, not " + speed);
    }
    Duration length = length();
    Target target = listener.target();
    List<Script> scripts = readScripts(Duration.ofNanos((long) (length.toNanos() * speed)));
    CompletableFuture<Void> stopAsked = Signals.termination();
    try (LoadRun load = new LoadRun(scripts, bots, speed, target)) {
      load.connect(
          stopAsked::isDone,
          new Progress(terminal.err(), System::nanoTime, "Connecting", bots)::reached);
      Report report =
          load.play(length, stopAsked::isDone, soFar -> terminal.err().println(soFar.progress()));
      (json ? List.of(report.json()) : report.lines())
          .forEach(line -> terminal.out().println(Printable.of(line)));
      return report.hasFault() ? Main.FAULT : 0;
    }
  }

  private Duration length() {
    try {
      Duration length = Scalars.duration(duration.matches("[0-9.]+") ? duration + "s" : duration);
      if (!length.isZero() && length.compareTo(MAX_DURATION) <= 0) {
        return length;
      }
    } catch (IllegalArgumentException | ArithmeticException ignored) {
      // The message below is more helpful than this exception's.
    }
    throw new ConfException(
        "--duration must be a time such as 90s or 5m, up to 24h, not " + duration);
  }

  /** Reads records until each bot has its own player to imitate, or the memory is used up. */
  private List<Script> readScripts(Duration reach) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      files.addAll(RecordPaths.someAt(path));
    }
    ScriptReader reader = new ScriptReader(reach, Runtime.getRuntime().maxMemory() / 4);
    Progress progress = Progress.through(files, "Reading", terminal.err());
    List<Script> scripts = new ArrayList<>();
    for (int next = 0, parts = 0; next < files.size() && parts < bots && !reader.isFull(); next++) {
      Path file = files.get(next);
      try (RecordScan reading = new RecordScan(file, progress)) {
        Frame first = reading.first();
        boolean isForeign = first == null || MatchRecord.openingOf(first).isEmpty();
        Script script = reader.read(reading, isForeign, warning -> warn(file, warning));
        if (script.parts() == 0) {
          warn(file, "left out: it has nothing to send");
        } else {
          listener.check(script, file);
          scripts.add(script);
          parts += script.parts();
        }
      } catch (IOException unreadable) {
        warn(file, "left out: " + RecordPaths.explain(unreadable));
      }
      progress.pass(file);
    }
    if (scripts.isEmpty()) {
      throw new IOException("none of the records has anything to send");
    }
    return scripts;
  }

  private void warn(Path file, String warning) {
    terminal.err().println(Printable.of("tactus: " + file + ": " + warning));
  }
}
