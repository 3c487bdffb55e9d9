package dev.tactus.core.cli;

import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Verifier;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Replays matches, and names the first tick that differs. It writes nothing.")
final class VerifyCommand implements Callable<Integer> {
  private static final int SHOWN_CALLS = 8;

  private enum Verdict {
    SAME,
    DIFFERENT,
    UNUSABLE,
    SKIPPED
  }

  @Parameters(paramLabel = "PATH", description = "A record, or a folder of them.")
  private Path path = Path.of("");

  @Option(
      names = "--build",
      paramLabel = "JAR",
      description = "Replays on this build of a plugin, not the recorded one. Can be repeated.")
  private List<Path> builds = new ArrayList<>();

  @Mixin private ConfOptions options = new ConfOptions();

  private final Terminal terminal;

  VerifyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    List<Path> files = RecordPaths.someAt(path);
    List<Verdict> verdicts = new ArrayList<>();
    try (Terminal.Loaded loaded = terminal.inspectKinds(terminal.configure(options))) {
      KindCatalog kinds = loaded.kinds();
      builds.forEach(jar -> standIn(kinds, jar));
      Progress progress = Progress.through(files, "Verifying", terminal.err());
      for (Path file : files) {
        verdicts.add(verify(file, kinds, progress));
        progress.pass(file);
      }
    }
    int same = Collections.frequency(verdicts, Verdict.SAME);
    int different = Collections.frequency(verdicts, Verdict.DIFFERENT);
    int unusable = Collections.frequency(verdicts, Verdict.UNUSABLE);
    if (Files.isDirectory(path)) {
      say(
          "Of %s: %s the same, %s different, %s unusable, %s skipped"
              .formatted(
                  files.size(),
                  same,
                  different,
                  unusable,
                  Collections.frequency(verdicts, Verdict.SKIPPED)));
    }
    return same > 0 && different + unusable == 0 ? 0 : Main.FAULT;
  }

  private static void standIn(KindCatalog kinds, Path jar) {
    try {
      kinds.archived().standIn(RecordPaths.file(jar));
    } catch (IOException unusable) {
      throw new ConfException(String.valueOf(unusable.getMessage()));
    }
  }

  private Verdict verify(Path file, KindCatalog kinds, Progress progress) {
    try (RecordScan reading = new RecordScan(file, progress)) {
      return verify(file, reading, kinds);
    } catch (Divergence divergence) {
      report(file, divergence);
      return Verdict.DIFFERENT;
    } catch (NoSuchFileException gone) {
      return tell(Verdict.SKIPPED, file, "skipped: it was renamed or removed meanwhile");
    } catch (IOException failure) {
      return tell(Verdict.UNUSABLE, file, "can't be verified: " + RecordPaths.explain(failure));
    }
  }

  private Verdict verify(Path file, RecordScan reading, KindCatalog kinds)
      throws IOException, Divergence {
    boolean isRunning = RecordPaths.isRunning(file);
    Frame first = reading.first();
    if (first == null && isRunning) {
      return tell(Verdict.SKIPPED, file, "skipped: nothing of it is written yet");
    }
    if (first == null) {
      throw new IOException("it is empty");
    }
    if (MatchRecord.openingOf(first).isEmpty()) {
      throw new IOException(
          "it doesn't begin as a Tactus match does; record show lists its frames");
    }
    MatchRecord record = new MatchRecord(reading);
    if (!builds.isEmpty() && !kinds.changes(record.opening().getBuild())) {
      return tell(Verdict.SKIPPED, file, "skipped: it doesn't run on the plugin of --build");
    }
    Verifier.Checked checked =
        new Verifier(record, kinds.kindOf(record.opening())).run(bytes -> {});
    if (!isRunning) {
      checked.requireFinished();
    }
    String extent = checked.closing() == null ? " so far; the match hasn't ended" : "";
    return tell(
        Verdict.SAME,
        file,
        "the same for %s ticks (%s)%s"
            .formatted(checked.ticks(), Printable.time(checked.matchTime().toSeconds()), extent));
  }

  private void report(Path file, Divergence divergence) {
    List<String> lines = divergence.report();
    say(file + ": " + lines.get(0));
    Throwable cause = divergence.getCause();
    if (cause != null) {
      Stream.of(cause.getStackTrace()).limit(SHOWN_CALLS).forEach(call -> say("  at " + call));
    }
    lines.stream().skip(1).forEach(this::say);
  }

  private Verdict tell(Verdict verdict, Path file, String what) {
    say(file + ": " + what);
    return verdict;
  }

  private void say(String line) {
    terminal.flushLog();
    terminal.out().println(Printable.of(line));
  }
}
