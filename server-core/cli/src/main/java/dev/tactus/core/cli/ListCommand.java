package dev.tactus.core.cli;

import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.RecordOutline;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "Finds matches by kind, player and date, oldest first.")
final class ListCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "FOLDER",
      description = "Where the records are. Default: records in the conf's data_dir.")
  private @Nullable Path folder;

  @Option(names = "--kind", paramLabel = "KIND", description = "Only matches of this kind.")
  private @Nullable String kind;

  @Option(
      names = "--player",
      paramLabel = "ID",
      description = "Only those with this player. Can be repeated.")
  private List<String> players = new ArrayList<>();

  @Option(
      names = "--date",
      paramLabel = "DAY",
      description = "Only those begun on this day, in UTC: 2026-03-01.")
  private @Nullable String date;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "From this day or time: 2026-03-01T18:30.")
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "WHEN",
      description = "Up to this time, or to the end of this day.")
  private @Nullable String until;

  @Option(names = "--json", description = "Prints a line of JSON a record.")
  private boolean json;

  @Mixin private ConfOptions options = new ConfOptions();

  private final Terminal terminal;
  private int status;

  ListCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Predicate<Opening> wanted = wantedOpenings();
    boolean isFiltered =
        !players.isEmpty() || Stream.of(kind, date, since, until).anyMatch(Objects::nonNull);
    List<Path> files = files();
    Progress progress = Progress.through(files, "Listing", terminal.err());
    List<RecordSummary> found = new ArrayList<>();
    for (Path file : files) {
      summarise(file, wanted, progress)
          .filter(
              one ->
                  one.match() == null
                      ? !isFiltered
                      : one.match().getPlayersList().containsAll(players))
          .ifPresent(found::add);
      progress.pass(file);
    }
    found.sort(Comparator.comparing(RecordSummary::started));
    return LongOutput.print(out -> print(found, out));
  }

  private Predicate<Opening> wantedOpenings() {
    TimeRange day = TimeRange.parse("--date", date);
    TimeRange span =
        new TimeRange(
            TimeRange.parse("--since", since).first(), TimeRange.parse("--until", until).last());
    return opening -> {
      Instant started = Instant.ofEpochMilli(opening.getStartedMillis());
      return (kind == null || kind.equals(opening.getKind()))
          && day.contains(started)
          && span.contains(started);
    };
  }

  private List<Path> files() throws IOException {
    if (folder != null) {
      return RecordPaths.at(folder);
    }
    Path own = terminal.configure(options).dataDir().resolve("records");
    return Files.exists(own) ? RecordPaths.at(own) : List.of();
  }

  /** Reads only the first frame of a file that the filter rules out. */
  private Optional<RecordSummary> summarise(
      Path file, Predicate<Opening> wanted, Progress progress) {
    try (RecordScan reading = new RecordScan(file, progress)) {
      Frame first = reading.first();
      if (first == null) {
        return Optional.of(
            RecordPaths.isRunning(file)
                ? new RecordSummary(file, RecordSummary.State.RUNNING, null)
                : damaged(file, null, "it is empty"));
      }
      Optional<Opening> opening = MatchRecord.openingOf(first);
      if (opening.isEmpty()) {
        return Optional.of(new RecordSummary(file, RecordSummary.State.FOREIGN, null));
      }
      return wanted.test(opening.get()) ? Optional.of(ofMatch(file, reading)) : Optional.empty();
    } catch (NoSuchFileException endedMeanwhile) {
      return Optional.empty();
    } catch (IOException failure) {
      return Optional.of(damaged(file, null, RecordPaths.explain(failure)));
    }
  }

  private RecordSummary ofMatch(Path file, RecordScan reading) throws IOException {
    RecordOutline outline = RecordOutline.of(new MatchRecord(reading));
    Closing match = outline.closing();
    DamagedRecordException damage = reading.damage();
    if (damage != null) {
      return damaged(file, match, RecordPaths.explain(damage));
    }
    if (!match.getReason().isEmpty()) {
      boolean goesOn = match.getReason().equals(MatchRecord.ROLLED);
      return new RecordSummary(
          file, goesOn ? RecordSummary.State.ROLLED : RecordSummary.State.FINISHED, match);
    }
    return RecordPaths.isRunning(file)
        ? new RecordSummary(file, RecordSummary.State.RUNNING, match)
        : damaged(file, match, "it has no end, and reads up to byte " + outline.position());
  }

  private RecordSummary damaged(Path file, @Nullable Closing match, String why) {
    terminal.err().println(Printable.of("tactus: " + file + ": " + why));
    status = Main.FAULT;
    return new RecordSummary(file, RecordSummary.State.DAMAGED, match);
  }

  private int print(List<RecordSummary> found, Writer out) throws IOException {
    if (!json) {
      out.write((found.isEmpty() ? "No records found." : RecordSummary.HEADINGS) + "\n");
    }
    for (RecordSummary one : found) {
      out.write((json ? one.json() : one.row()) + "\n");
    }
    return status;
  }
}
