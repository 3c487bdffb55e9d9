package dev.tactus.core.admin;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.playback.Playback;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.HeldKinds;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.replay.Verifier;
import dev.tactus.core.session.Pages;
import dev.tactus.core.value.Paging;
import dev.tactus.spi.admin.RecordControl;
import dev.tactus.spi.record.Journal;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/**
 * Operators' access to this node's finished records. A name is looked up among the existing files
 * and never turned into a path.
 */
public final class RecordAdmin implements RecordControl {
  /** Limited, because each verification takes a core from the running matches. */
  private static final int VERIFYING_AT_ONCE = 2;

  private record Kept(Path file, long bytes, Instant finished) {}

  private final Recorders recorders;
  private final Playbacks playbacks;
  private final Pages pages;
  private final Executor blocking;
  private final Kinds kinds;
  private final Semaphore verifying = new Semaphore(VERIFYING_AT_ONCE);

  public RecordAdmin(
      Recorders recorders, Playbacks playbacks, Kinds kinds, Pages pages, Executor blocking) {
    this.recorders = recorders;
    this.playbacks = playbacks;
    this.pages = pages;
    this.blocking = blocking;
    this.kinds = kinds;
  }

  @Override
  public List<RecordControl.Entry> list(String filter, int skip, int limit) throws IOException {
    Paging.requireLimit(limit);
    if (skip < 0) {
      throw new TactusException(400, "bad_data", "A page skips 0 records or more.");
    }
    List<Kept> found = new ArrayList<>();
    for (Path file : files()) {
      if (nameOf(file).contains(filter)) {
        lookAt(file).ifPresent(found::add);
      }
    }
    found.sort(Comparator.comparing(Kept::finished).reversed().thenComparing(Kept::file));
    return found.stream().skip(skip).limit(limit).map(RecordAdmin::entryOf).toList();
  }

  private static Optional<Kept> lookAt(Path file) throws IOException {
    try {
      return Optional.of(Files.readAttributes(file, BasicFileAttributes.class))
          .filter(BasicFileAttributes::isRegularFile)
          .map(found -> new Kept(file, found.size(), found.lastModifiedTime().toInstant()));
    } catch (NoSuchFileException expired) {
      return Optional.empty();
    }
  }

  private static RecordControl.Entry entryOf(Kept kept) {
    String name = nameOf(kept.file());
    try (MatchRecord record = new MatchRecord(new RecordFile(kept.file()))) {
      Opening opening = record.opening();
      return new RecordControl.Entry(
          name,
          kept.bytes(),
          kept.finished(),
          Long.toUnsignedString(opening.getGameId()),
          opening.getKind());
    } catch (IOException unreadable) {
      return new RecordControl.Entry(name, kept.bytes(), kept.finished(), "", "");
    }
  }

  @Override
  public InputStream open(String name) throws IOException {
    return Files.newInputStream(find(name));
  }

  @Override
  public CompletionStage<Verification> verify(String name) {
    if (!verifying.tryAcquire()) {
      return failedFuture(
          new TactusException(
              503, "overloaded", VERIFYING_AT_ONCE + " records are being verified already."));
    }
    return offWorkers(() -> replay(find(name)))
        .whenComplete((verdict, failure) -> verifying.release());
  }

  private Verification replay(Path file) {
    try (HeldKinds held = new HeldKinds(kinds);
        MatchRecord record = new MatchRecord(new RecordFile(file))) {
      Kind kind = held.kindOf(record.opening());
      Thread.currentThread().setContextClassLoader(kind.plugin().classLoader());
      long ticks = new Verifier(record, kind).run(read -> {}).requireFinished().ticks();
      return new Verification(true, ticks, "");
    } catch (Divergence differs) {
      return new Verification(false, differs.tick(), String.join("\n", differs.report()));
    } catch (IOException unreadable) {
      return new Verification(false, 0, "it can't be replayed: " + unreadable.getMessage());
    }
  }

  @Override
  public CompletionStage<Playback> playback(String name, Optional<Player> viewpoint) {
    return offWorkers(
        () -> {
          PlaybackSource source = sourceOf(find(name), viewpoint);
          String room = playbacks.show(source);
          String front = "/" + source.kind().plugin().id() + "/";
          boolean hasPage = pages.fronts().contains(front);
          return new Playback(room, hasPage ? front + "?" + Playbacks.FEATURE + "=" + room : "");
        });
  }

  private PlaybackSource sourceOf(Path file, Optional<Player> viewpoint) {
    try (HeldKinds held = new HeldKinds(kinds)) {
      return PlaybackSource.of(() -> new RecordFile(file), held, viewpoint.orElse(null));
    } catch (IOException unreadable) {
      throw new TactusException(
          500, "playback_failed", "That record can't be played back: " + unreadable.getMessage());
    }
  }

  private <T> CompletionStage<T> offWorkers(Callable<T> work) {
    return BlockingPool.submit(blocking, RecordAdmin.class.getClassLoader(), work);
  }

  private Path find(String name) throws IOException {
    return files().stream()
        .filter(file -> nameOf(file).equals(name) && Files.isRegularFile(file))
        .findAny()
        .orElseThrow(
            () -> new TactusException(404, "no_record", "This node has no record '" + name + "'."));
  }

  private List<Path> files() throws IOException {
    Optional<Journal> journal = recorders.files();
    return journal.isPresent() ? journal.get().finishedFiles() : List.of();
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
