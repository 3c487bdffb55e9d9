package dev.tactus.core.replay;

import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Digest;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.snapshot.UnsavedState;
import dev.tactus.core.value.RecordFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The replay engine: it feeds a match its recorded inputs, and compares the outputs. */
public final class Replayer {
  private final Kind kind;
  private final Match match;
  private boolean begun;

  /** A run from the start, whose first step is step 0. */
  public Replayer(Kind kind, Opening opening) {
    this.kind = kind;
    this.match = new Match(kind, opening);
  }

  /** A match on which only the constructor has run. The caller disposes of it. */
  public static Match constructed(Kind kind, Opening opening) throws Divergence {
    Replayer replayer = new Replayer(kind, opening);
    replayer.enter(0, "the constructor", replayer.match::open);
    return replayer.match;
  }

  /** A run that goes on from a snapshot of the record with this opening. */
  public static Replayer from(Snapshot snapshot, Kind kind, Opening opening) throws Divergence {
    return from(snapshot, kind, opening, !kind.build().equals(opening.getBuild()));
  }

  /** A run that goes on from another build's snapshot, whose state is read by field name. */
  public static Replayer fromOtherBuild(Snapshot snapshot, Kind kind, Opening opening)
      throws Divergence {
    return from(snapshot, kind, opening, true);
  }

  private static Replayer from(
      Snapshot snapshot, Kind kind, Opening opening, boolean isOfOtherBuild) throws Divergence {
    Replayer replayer = restored(snapshot, kind, opening, isOfOtherBuild);
    if (!isOfOtherBuild && kind.format() != RecordFormat.V1) {
      replayer.requireViews(snapshot.getViews());
    }
    return replayer;
  }

  private static Replayer restored(
      Snapshot snapshot, Kind kind, Opening opening, boolean isOfOtherBuild) throws Divergence {
    Replayer replayer = new Replayer(kind, opening);
    replayer.begun = true;
    replayer.enter(
        snapshot.getTick(),
        "restoring its snapshot",
        () -> {
          replayer.match.restore(snapshot, isOfOtherBuild);
          return List.of();
        });
    return replayer;
  }

  /**
   * The snapshot that {@code old} gives to the build of {@code next}. Throws if the room holds
   * state outside it. Only the old build can tell, since the new one may give any field another
   * first value. Format 1 is taken on trust, since its own snapshots aren't exact.
   */
  public static Snapshot wholeSnapshotFor(Match next, Match old, Opening opening)
      throws Divergence {
    Snapshot given = old.snapshotFor(next);
    if (old.kind().format() != RecordFormat.V1) {
      Replayer copy = restored(old.snapshot(), old.kind(), opening, false);
      copy.requireFields(
          () ->
              UnsavedState.lostField(
                  given.getUnsavedMap(), copy.match.snapshotFor(next).getUnsavedMap()));
      copy.requireViews(old.viewsDigest());
      copy.match.dispose();
    }
    return given;
  }

  /** A second match, restored from a snapshot that {@code original} has just given. */
  public static Match readBack(Match original, Snapshot snapshot, Kind kind, Opening opening)
      throws Divergence {
    Replayer replayer = from(snapshot, kind, opening, false);
    replayer.requireViews(original.viewsDigest());
    return replayer.match;
  }

  private void requireViews(int digest) throws Divergence {
    if (match.viewsDigest() != digest) {
      throw lacking("its views are not those of the saved room");
    }
  }

  /** Throws if the room held something outside its snapshot that the restore has not given back. */
  Replayer requireWhole(Snapshot snapshot) throws Divergence {
    requireFields(() -> match.lostField(snapshot));
    return this;
  }

  private void requireFields(Supplier<Optional<String>> lostField) throws Divergence {
    Optional<String> lost = enter(match.tick(), "saving it again", lostField);
    if (lost.isPresent()) {
      throw lacking(lost.get() + " has not come back. Save it, or mark it transient");
    }
  }

  private Divergence lacking(String sign) {
    match.dispose();
    return new Divergence(
        match.tick(),
        List.of(),
        "the snapshot of step " + match.tick() + " lacks some of the room's state: " + sign,
        null);
  }

  /** Runs the unrecorded ticks before this step, and then the step. Returns the step's outputs. */
  public List<Output> follow(Step step) throws Divergence {
    List<Output> outputs = begun ? advanceTo(step) : enter(0, "the constructor", match::open);
    begun = true;
    // A game that ran out of time was stopped at a point that no replay can find again.
    if (step.getTimeout().isEmpty()
        && (match.tick() != step.getTick() || Digest.of(outputs) != step.getDigest())) {
      throw new Divergence(
          match.tick(), step.getInputsList(), "its outputs are not the recorded ones", null);
    }
    return outputs;
  }

  private List<Output> advanceTo(Step step) throws Divergence {
    if (match.isClosed() && !match.timeout().isEmpty()) {
      return List.of();
    } else if (match.isClosed()) {
      throw new Divergence(match.tick(), List.of(), "it has closed, and the record goes on", null);
    }
    while (kind.ticks() && match.tick() + 1 < step.getTick()) {
      if (!run(0, List.of()).isEmpty()) {
        throw new Divergence(
            match.tick(), List.of(), "it has outputs, and the record has none", null);
      }
    }
    match.expectTimeout(step.getTimeout());
    return run(step.getNanos(), step.getInputsList());
  }

  private List<Output> run(long nanos, List<Input> inputs) throws Divergence {
    return enter(match.tick() + 1, "the step", () -> match.step(nanos, inputs));
  }

  private <T> T enter(long tick, String what, Supplier<T> work) throws Divergence {
    ClassLoader host = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(kind.plugin().classLoader());
    try {
      return work.get();
    } catch (Throwable failure) {
      match.dispose();
      OutOfMemory.rethrow(failure);
      throw new Divergence(tick, List.of(), what + " threw " + failure, failure);
    } finally {
      Thread.currentThread().setContextClassLoader(host);
    }
  }

  /** Disposes of a run, if there is one. */
  static void drop(@Nullable Replayer replayer) {
    if (replayer != null) {
      replayer.match.dispose();
    }
  }

  public Match match() {
    return match;
  }
}
