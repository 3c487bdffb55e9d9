package dev.tactus.core.recording;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Spelling;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Journal;
import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's journal, and the recorders that listen to it. Safe on any thread. */
public final class Recorders implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final String DEFAULT_JOURNAL = "file";

  private final Conf conf;
  private final Scheduler clock;
  private final Executor disk;
  private final Throttle warnings;
  private final List<Recorder> opened = new ArrayList<>();
  private final List<Recorder> listeners = new ArrayList<>();
  private final @Nullable Journal journal;
  private final @Nullable Journal files;

  /** Opens the recorders. If one can't be opened, those before it are closed again. */
  public Recorders(Conf conf, Scheduler clock, Executor disk, List<Recorder> offered)
      throws IOException {
    this.conf = conf;
    this.clock = clock;
    this.disk = disk;
    this.warnings = new Throttle(clock, Duration.ofSeconds(5));
    this.journal = offered.isEmpty() ? null : choose(conf, offered).orElse(null);
    Journal files = journal instanceof SharedJournal ? null : journal;
    for (Recorder recorder : offered) {
      open(recorder);
      if (journal instanceof SharedJournal
          && recorder instanceof Journal own
          && own.name().equals(DEFAULT_JOURNAL)) {
        files = own;
      } else if (!recorder.equals(journal) && !(recorder instanceof SharedJournal)) {
        listeners.add(recorder);
      }
    }
    this.files = files;
  }

  private void open(Recorder recorder) throws IOException {
    try {
      recorder.open(new Setup());
      opened.add(recorder);
    } catch (IOException | RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /** Chooses the journal that the conf names, or else a shared one, or else the default one. */
  public static Optional<Journal> choose(Conf conf, List<Recorder> offered) {
    String named = conf.records().journal();
    Map<String, Journal> journals = new HashMap<>();
    for (Recorder recorder : offered) {
      if (recorder instanceof Journal able) {
        journals.put(able.name(), able);
      }
    }
    if (named != null && !journals.containsKey(named)) {
      throw new ConfException(
          "records.journal: no plugin brings '"
              + named
              + "'"
              + Spelling.hint("", named, journals.keySet()));
    }
    Optional<Journal> chosen =
        named != null
            ? Optional.ofNullable(journals.get(named))
            : journals.values().stream()
                .filter(SharedJournal.class::isInstance)
                .findAny()
                .or(() -> Optional.ofNullable(journals.get(DEFAULT_JOURNAL)));
    if (conf.cluster() != null && chosen.filter(SharedJournal.class::isInstance).isEmpty()) {
      throw new ConfException(
          "cluster needs a journal that all nodes share: set plugins.redis.enabled to true, and leave records.journal out");
    }
    return chosen;
  }

  public Optional<Journal> journal() {
    return Optional.ofNullable(journal);
  }

  public Optional<SharedJournal> shared() {
    return journal instanceof SharedJournal shared ? Optional.of(shared) : Optional.empty();
  }

  /** Where this node keeps finished records. */
  public Optional<Journal> files() {
    return Optional.ofNullable(files);
  }

  Duration hold() {
    return conf.records().hold();
  }

  public CompletionStage<Void> append(long gameId, List<Frame> frames, boolean sync) {
    return both(
        chosen -> chosen.append(gameId, frames, sync),
        listener -> listener.append(gameId, frames, sync));
  }

  public CompletionStage<Void> finish(long gameId, String name) {
    return both(chosen -> chosen.finish(gameId, name), listener -> listener.finish(gameId, name));
  }

  CompletionStage<Void> roll(long gameId, String name, Frame last, List<Frame> first) {
    return both(
        chosen -> chosen.roll(gameId, name, last, first),
        listener -> {
          listener.append(gameId, List.of(last), false);
          listener.finish(gameId, name);
          listener.append(gameId, first, false);
        });
  }

  private CompletionStage<Void> both(
      Function<Journal, CompletionStage<Void>> write, Consumer<Recorder> tell) {
    CompletionStage<Void> written = Stages.attempt(() -> write.apply(requireNonNull(journal)));
    return listeners.isEmpty() ? written : written.thenRun(() -> tellListeners(tell));
  }

  private void tellListeners(Consumer<Recorder> tell) {
    for (Recorder listener : listeners) {
      try {
        tell.accept(listener);
      } catch (RuntimeException | LinkageError failure) {
        if (warnings.tryPass()) {
          LOG.error("The recorder {} threw", listener.name(), failure);
        }
      }
    }
  }

  /** Logs a failed write. The log is throttled, since every room retries. */
  void warn(long gameId, Throwable failure) {
    if (warnings.tryPass()) {
      LOG.warn(
          "The record of room {} can't be written, so the room waits: {}",
          gameId,
          Failures.unwrap(failure).toString());
    }
  }

  @Override
  public void close() {
    opened.forEach(Recorder::close);
  }

  private final class Setup implements Recorder.Setup {
    @Override
    public Path dataDir() {
      return conf.dataDir();
    }

    @Override
    public boolean hasRecordRole() {
      return conf.server().roles().contains(Conf.Role.RECORD);
    }

    @Override
    public Executor blocking() {
      return disk;
    }

    @Override
    public void after(Duration delay, Runnable work) {
      clock.after(delay, () -> disk.execute(work));
    }

    @Override
    public InstantSource clock() {
      return clock::now;
    }

    @Override
    public OptionalLong gameIdOf(Frame first) {
      return MatchRecord.openingOf(first).stream().mapToLong(Opening::getGameId).findAny();
    }
  }
}
