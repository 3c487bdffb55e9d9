package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Stages;
import dev.tactus.spi.store.GroupId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the writes of starting generations out of the store until they take over. A write normally
 * waits for that, and so does a read of its group, so every answer is the store's own. A start that
 * itself waits for its writes gets {@linkplain #answerEarly early answers}. Safe on any thread.
 */
public final class StagedWrites {
  /** As many as the shipped backends let wait, since the held ones are sent together. */
  private static final int LIMIT = 50_000;

  /** Early writes were made one by one, and together they could overflow the backend's queue. */
  private static final int COMMIT_BATCH = 500;

  private enum State {
    HOLDING,
    ANSWERING,
    COMMITTED,
    DISCARDED
  }

  /** Someone else has changed a key since a conditional write to it was answered. */
  public static final class Conflict extends RuntimeException {
    private static final long serialVersionUID = 1;

    Conflict(GroupId group, String key) {
      super(
          ("the key '%s' of the group '%s' changed after the start had updated it; update a key that"
                  + " others write once the plugin is ready")
              .formatted(key, group.name()),
          null,
          false,
          false);
    }
  }

  private record Request<R>(
      ServiceCell cell, Operation<R> operation, boolean isForOthers, CompletableFuture<R> result) {}

  private record Answered(ServiceCell cell, Operation<?> write) {}

  private final Stores stores;
  private final List<Request<?>> held = new ArrayList<>();
  private final List<Answered> answered = new ArrayList<>();
  private final Set<ServiceCell> failed = new HashSet<>();

  /** In both sets, null stands for an operation that spans groups. */
  private final Set<@Nullable GroupId> writtenGroups = new HashSet<>();

  private final Set<@Nullable GroupId> heldGroups = new HashSet<>();
  private volatile State state = State.HOLDING;
  private @Nullable StoreOverlay overlay;
  private CompletionStage<?> lastAnswer = completedFuture(null);
  private int count;

  public StagedWrites(Stores stores) {
    this.stores = stores;
  }

  /** See {@link Stores.Sender}. The stage completes on any thread. */
  public <R> CompletionStage<R> run(ServiceCell cell, Operation<R> operation, boolean isKeyed) {
    if (state == State.COMMITTED) {
      return stores.run(cell, operation);
    }
    Request<R> request = new Request<>(cell, operation, isKeyed, new CompletableFuture<>());
    offer(request);
    return request.result();
  }

  private synchronized void offer(Request<?> request) {
    GroupId group = request.operation().group();
    boolean isWrite = request.operation().isWrite();
    if (state == State.DISCARDED || failed.contains(request.cell())) {
      request.result().completeExceptionally(discarded());
    } else if (state == State.COMMITTED || !(isWrite || overlaps(writtenGroups, group))) {
      send(request);
    } else if (++count > LIMIT) {
      request
          .result()
          .completeExceptionally(
              new TactusException(
                  503, "overloaded", "A start may use the store " + LIMIT + " times."));
    } else {
      if (isWrite) {
        writtenGroups.add(group);
      }
      stage(request);
    }
  }

  /** A room or another node may record an answer, so it never gets one that could be taken back. */
  private void stage(Request<?> request) {
    GroupId group = request.operation().group();
    if (overlay != null
        && state == State.ANSWERING
        && !request.isForOthers()
        && !overlaps(heldGroups, group)) {
      answer(request, overlay);
    } else {
      held.add(request);
      heldGroups.add(group);
    }
  }

  private static boolean overlaps(Set<@Nullable GroupId> groups, @Nullable GroupId group) {
    return group == null ? !groups.isEmpty() : groups.contains(group) || groups.contains(null);
  }

  private <R> void send(Request<R> request) {
    Stages.forward(
        Stages.attempt(() -> stores.run(request.cell(), request.operation())), request.result());
  }

  private <R> void answer(Request<R> request, StoreOverlay view) {
    CompletionStage<R> answer =
        lastAnswer
            .thenCompose(earlier -> request.operation().work().apply(view))
            .whenComplete((value, failure) -> keep(request.cell(), view.takeWrites()));
    Stages.forward(answer, request.result());
    lastAnswer = answer.handle((value, failure) -> true);
  }

  private synchronized void keep(ServiceCell cell, List<Operation<?>> writes) {
    writes.forEach(write -> answered.add(new Answered(cell, write)));
  }

  /** From now on, answers each operation as if the staged writes had been made. */
  public synchronized void answerEarly() {
    if (state == State.HOLDING) {
      state = State.ANSWERING;
      if (overlay == null) {
        overlay = stores.backend().map(StoreOverlay::new).orElse(null);
      }
      takeHeld().forEach(overlay == null ? this::send : this::stage);
    }
  }

  /** Forgets what a service wrote, and refuses what it writes later, since it failed to start. */
  public synchronized void discard(ServiceCell cell) {
    if (state == State.HOLDING || state == State.ANSWERING) {
      failed.add(cell);
    }
  }

  /** Forgets all writes, and refuses those that follow. Returns false if they were committed. */
  public synchronized boolean discard() {
    if (state != State.COMMITTED) {
      state = State.DISCARDED;
      takeHeld().forEach(this::offer);
    }
    return state == State.DISCARDED;
  }

  /**
   * Makes the writes, in their order. It completes once those that were answered early are durable,
   * and fails with a {@link Conflict}, before any is made, if a condition of one no longer holds.
   */
  public synchronized CompletionStage<?> commit() {
    if (state == State.ANSWERING) {
      state = State.HOLDING;
    }
    StoreOverlay view = overlay;
    return lastAnswer
        .thenCompose(done -> view == null ? completedFuture(null) : view.validate())
        .thenCompose(valid -> commitAnswered(0))
        .thenRun(this::release);
  }

  private synchronized CompletionStage<Void> commitAnswered(int from) {
    if (state == State.DISCARDED) {
      return failedFuture(discarded());
    }
    int to = Math.min(from + COMMIT_BATCH, answered.size());
    List<? extends CompletionStage<?>> batch =
        answered.subList(from, to).stream()
            .filter(one -> !failed.contains(one.cell()))
            .map(one -> stores.run(one.cell(), one.write()))
            .toList();
    return from == to
        ? completedFuture(null)
        : Stages.all(batch).thenCompose(durable -> commitAnswered(to));
  }

  private synchronized void release() {
    if (state == State.DISCARDED) {
      throw discarded();
    }
    for (Request<?> request : takeHeld()) {
      if (failed.contains(request.cell())) {
        request.result().completeExceptionally(discarded());
      } else {
        send(request);
      }
    }
    answered.clear();
    failed.clear();
    writtenGroups.clear();
    overlay = null;
    // This comes last, so that no write overtakes a held one on the path without the lock.
    state = State.COMMITTED;
  }

  private List<Request<?>> takeHeld() {
    List<Request<?>> all = List.copyOf(held);
    held.clear();
    heldGroups.clear();
    return all;
  }

  /** What an operation fails with if its service or its generation didn't start. */
  public static TactusException discarded() {
    return new TactusException(503, "launch_failed", "The service failed to start.");
  }
}
