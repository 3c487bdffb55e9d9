package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.core.service.Stages;
import dev.tactus.core.store.RequestRecord.Step;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The writes of a keyed message, over all its runs. With it, a handler that runs again after a
 * crash makes no more writes than one whole run would:
 *
 * <ul>
 *   <li>It reads what the first run read before a write, so a purchase isn't refused as too poor.
 *   <li>A write that the first run didn't make takes the place of one that it did make, and is left
 *       out. So a prize that is drawn again isn't paid too.
 * </ul>
 *
 * <p>Use it on the service's turn. {@link #steps} is safe on any thread.
 */
final class WriteHistory {
  private static final int MOST_STEPS = 100;
  private static final int MOST_READ_CHARACTERS = 64 << 10;

  /** A write that a handler has asked for. */
  record Attempt(GroupId group, List<Change> changes, String receipt) {
    List<Change.Kind> kinds() {
      return changes.stream().map(Change::kind).distinct().toList();
    }

    boolean isAt(Step step) {
      return step.receipt().equals(receipt) && step.group().equals(group);
    }

    /** The result that it would have had on empty keys. */
    Commit asIfApplied() {
      return new Commit(
          true, changes.stream().map(one -> new Entry(one.key(), one.operand(), 1)).toList());
    }
  }

  private record Place(GroupId group, String key) {}

  private final List<Step> steps;

  /** The steps that earlier runs applied, and that this run hasn't reached. */
  private final List<Step> ahead;

  private final Map<Step, Attempt> leftOut = new HashMap<>(0);
  private final Map<Place, Entry> reads = new HashMap<>(2);
  private int readCharacters;
  private int lastReached = -1;

  private WriteHistory(List<Step> steps, List<Step> applied) {
    this.steps = new CopyOnWriteArrayList<>(steps);
    this.ahead = new ArrayList<>(applied);
    steps.forEach(step -> step.reads().forEach(read -> readCharacters += sizeOf(read)));
  }

  /** Asks the store which of the steps were applied. */
  static CompletionStage<WriteHistory> load(Stores stores, List<Step> steps) {
    return Stages.gather(
            steps.stream()
                .map(step -> stores.run(Operation.write(step.group(), List.of(), step.receipt())))
                .toList())
        .thenApply(
            commits ->
                new WriteHistory(
                    steps,
                    IntStream.range(0, steps.size())
                        .filter(i -> commits.get(i).applied())
                        .mapToObj(steps::get)
                        .toList()));
  }

  List<Step> steps() {
    return List.copyOf(steps);
  }

  /** What an earlier run read under this key, before a write that this run has yet to reach. */
  Optional<Entry> readBefore(GroupId group, String key) {
    return ahead.stream()
        .filter(step -> step.group().equals(group))
        .flatMap(step -> step.reads().stream())
        .filter(read -> read.key().equals(key))
        .findFirst();
  }

  void onRead(GroupId group, Entry entry) {
    if (readCharacters + sizeOf(entry) <= MOST_READ_CHARACTERS) {
      readCharacters += sizeOf(entry);
      reads.put(new Place(group, entry.key()), entry);
    }
  }

  private static int sizeOf(Entry entry) {
    return entry.key().length() + entry.json().length();
  }

  /** Has {@code store} make the write, unless it takes the place of an earlier run's. */
  CompletionStage<Commit> write(Attempt write, Function<Attempt, CompletionStage<Commit>> store) {
    Step own = steps.stream().filter(write::isAt).findFirst().orElse(null);
    if (own != null) {
      reach(own);
      // This step was no stand-in after all, so the write that was left out for it is still due.
      Attempt due = leftOut.remove(own);
      return due == null
          ? store.apply(write)
          : write(due, store).thenCombine(store.apply(write), (other, mine) -> mine);
    }
    if (write.changes().isEmpty()) {
      return store.apply(write);
    }
    Step standIn = ahead.stream().filter(step -> standsFor(step, write)).findFirst().orElse(null);
    if (standIn != null) {
      reach(standIn);
      leftOut.put(standIn, write);
      return completedStage(write.asIfApplied());
    }
    if (steps.size() < MOST_STEPS) {
      List<Entry> read =
          write.changes().stream()
              .map(change -> reads.remove(new Place(write.group(), change.key())))
              .filter(Objects::nonNull)
              .toList();
      steps.add(new Step(write.group(), write.receipt(), write.kinds(), read));
    }
    return store.apply(write);
  }

  /** A step that this run has passed may have been skipped on purpose, so it must be more alike. */
  private boolean standsFor(Step step, Attempt write) {
    GroupId group = step.group();
    return steps.indexOf(step) > lastReached
        ? group.namespace().equals(write.group().namespace())
            && group.scope() == write.group().scope()
        : group.equals(write.group()) && step.kinds().equals(write.kinds());
  }

  private void reach(Step step) {
    if (ahead.remove(step)) {
      lastReached = Math.max(lastReached, steps.indexOf(step));
    }
  }
}
