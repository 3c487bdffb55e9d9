package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.api.store.Stored;
import dev.tactus.core.service.Answer;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.IdempotencyScope;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.RequestMessage;
import dev.tactus.core.service.Stages;
import dev.tactus.core.store.RequestRecord.KeptAnswer;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of a keyed message's handler, which keeps the message's record up to date. The record is
 * saved before each write, so no write is made that a later run couldn't know of. It is saved again
 * before the answer leaves. Each save is conditional, so of two runs at once only one goes on.
 *
 * <p>Safe on any thread. The store is never called under the lock.
 */
final class KeyedRun extends IdempotencyScope {
  private static final int MOST_CALLS = 100;
  private static final int MOST_TIMEOUTS = 6;

  private record Callee(MessageKey key, CompletableFuture<?> reply) {}

  final WriteHistory history;
  private final RequestLog log;
  private final RequestMessage message;
  private final RequestSlot slot;
  private final Consumer<Optional<Answer>> onEnd;
  private final List<Callee> calls = new ArrayList<>(0);
  private int openWrites;
  private CompletableFuture<Void> writesOver = completedFuture(null);
  private CompletableFuture<Void> lastSave = completedFuture(null);
  private @Nullable Stored<RequestRecord> saved;

  /** The records whose saves have failed, and may have been applied all the same. */
  private final Set<RequestRecord> inDoubt = new HashSet<>(0);

  private volatile Scheduler.Alarm patience = Scheduler.Alarm.NONE;
  private long runsUntil;
  private long seed;
  private @Nullable Random chance;
  private boolean hasChanged;
  private boolean hasAnswered;

  /** Null until the handler's answer may be kept, and for good if it is one that isn't kept. */
  private @Nullable Answer answer;

  private @Nullable KeptAnswer kept;
  private boolean isOver;
  private volatile boolean isErased;
  private volatile boolean isSuperseded;

  /** {@code onEnd} gets the answer for the repeats that wait on this node, or nothing. */
  KeyedRun(
      RequestLog log,
      RequestMessage message,
      MessageKey key,
      RequestSlot slot,
      @Nullable Stored<RequestRecord> earlier,
      WriteHistory history,
      Consumer<Optional<Answer>> onEnd) {
    super(key);
    this.log = log;
    this.message = message;
    this.slot = slot;
    this.saved = earlier;
    this.hasChanged = earlier != null;
    this.seed = earlier == null ? 0 : earlier.value().seed();
    this.history = history;
    this.onEnd = onEnd;
  }

  static TactusException superseded() {
    return new TactusException(503, "contended", "Another run of this request has taken over.");
  }

  /** The seed is saved with the record, and so before any write that depends on a draw. */
  @Override
  protected synchronized Random chance() {
    if (chance == null) {
      seed = seed == 0 ? log.seeds.nextLong() : seed;
      chance = new Random(seed);
    }
    return chance;
  }

  @Override
  protected synchronized void onStart() {
    if (!message.isSend()) {
      Duration limit = message.callee().services().callTimeout();
      runsUntil = log.clock.now().plus(limit).toEpochMilli();
      bePatient(limit, MOST_TIMEOUTS);
    }
  }

  /**
   * A handler may never answer. Past a timeout, repeats wait only if it is waiting for something.
   */
  private void bePatient(Duration timeout, int times) {
    patience =
        log.clock.after(
            timeout,
            () -> {
              if (times > 1 && isWaiting()) {
                bePatient(timeout, times - 1);
              } else {
                onDropped();
              }
            });
  }

  @Override
  protected void onDropped() {
    onEnd.accept(Optional.empty());
  }

  @Override
  protected synchronized boolean isAwaited() {
    return !hasAnswered && !message.isSend();
  }

  @Override
  public synchronized void onCall(MessageKey call, CompletableFuture<?> reply) {
    if (calls.size() == MOST_CALLS) {
      hasChanged = true;
    } else if (!hasAnswered) {
      calls.add(new Callee(call, reply));
    }
  }

  @Override
  public void onChange() {
    boolean isLate;
    synchronized (this) {
      isLate = isOver && !hasChanged;
      hasChanged = true;
    }
    if (isLate) {
      save();
    }
  }

  /**
   * Starts a write.
   *
   * @param write must wait for the stage that it is given, and fail if that fails
   * @param changed tells from the result whether the write was applied
   */
  <R> CompletionStage<R> write(
      Function<CompletionStage<Void>, CompletionStage<R>> write, Predicate<R> changed) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    synchronized (this) {
      openWrites++;
      writesOver = CompletableFuture.allOf(writesOver, over);
    }
    return write
        .apply(save())
        .whenComplete(
            (result, failure) -> {
              synchronized (this) {
                hasChanged |=
                    failure == null
                        ? changed.test(result)
                        : Failures.explainQuietly(failure).code() >= 500;
                openWrites--;
              }
              over.complete(null);
            });
  }

  @Override
  protected void onAnswer(RequestMessage same, Answer given) {
    CompletableFuture<Void> writes;
    synchronized (this) {
      if (hasAnswered) {
        return;
      }
      hasAnswered = true;
      hasChanged |= hasPendingCallbacks() || (message.changesSeat() && given.failure() == null);
      writes = writesOver;
    }
    patience.cancel();
    if (message.changesSeat()) {
      message.send(given);
    }
    boolean isFinal = isFinal(given);
    writes
        .thenCompose(done -> haveCallsChanged())
        .thenCompose(
            changed -> {
              synchronized (this) {
                hasChanged |= changed;
                isOver = true;
                answer = isFinal ? given : null;
              }
              return save();
            })
        .whenComplete((done, failure) -> rememberIfUnsaved(given))
        // An answer that can't be saved is still true, and the steps make another run safe.
        .whenComplete((done, failure) -> deliver(given, isFinal));
  }

  /** The handler may have changed what Tactus can't see, such as its service's fields. */
  private void rememberIfUnsaved(Answer given) {
    Stored<RequestRecord> last = saved;
    boolean isSaved = last != null && last.value().answer() != null;
    if (message.isFromClient()
        && given.failure() == null
        && !isSaved
        && !isErased
        && !isSuperseded) {
      log.recent.add(slot, key.digest(), KeptAnswer.of(given));
    }
  }

  /** A bug's 500 is final only for a client, so that a fixed build can take a call again. */
  private boolean isFinal(Answer given) {
    int code = given.failure() == null ? 200 : given.failure().code();
    return code != 503 && code != 504 && (code != 500 || message.isFromClient());
  }

  /** A call that is still open may yet change something. */
  private CompletionStage<Boolean> haveCallsChanged() {
    List<Callee> made;
    synchronized (this) {
      if (hasChanged || calls.stream().anyMatch(call -> !call.reply().isDone())) {
        return completedFuture(true);
      }
      made = List.copyOf(calls);
    }
    return Stages.gather(made.stream().map(call -> log.hasChanged(call.key())).toList())
        .handle((changed, failure) -> failure != null || changed.contains(true));
  }

  private void deliver(Answer given, boolean isFinal) {
    // The key is free before the sender hears, so that its next use finds no run to wait for.
    onEnd.accept(isFinal && !isSuperseded ? Optional.of(given) : Optional.empty());
    if (isSuperseded) {
      log.follow(message, key, slot);
    } else {
      message.send(given);
    }
  }

  /** Saves run one at a time, and one serves all who asked before it began. */
  private CompletionStage<Void> save() {
    CompletableFuture<Void> mine = new CompletableFuture<>();
    CompletableFuture<Void> before;
    synchronized (this) {
      before = lastSave;
      lastSave = mine;
    }
    Stages.forward(before.handle((done, failure) -> true).thenCompose(over -> saveNow()), mine);
    return mine;
  }

  private CompletionStage<Void> saveNow() {
    if (isSuperseded) {
      throw superseded();
    }
    RequestRecord wanted = wanted();
    Stored<RequestRecord> old = saved;
    if (isErased || Objects.equals(wanted, old == null ? null : old.value())) {
      return completedFuture(null);
    }
    return slot.write(log.stores, wanted, old == null ? 0 : old.revision())
        .whenComplete(
            (commit, failure) -> {
              if (failure != null && wanted != null) {
                inDoubt.add(wanted);
              }
            })
        .thenCompose(
            commit -> {
              if (!commit.applied()) {
                return slot.read(log.stores).thenCompose(this::onRefused);
              }
              inDoubt.clear();
              saved =
                  wanted == null ? null : new Stored<>(wanted, commit.entries().get(0).revision());
              return completedFuture(null);
            });
  }

  private CompletionStage<Void> onRefused(Optional<Stored<RequestRecord>> found) {
    if (found.isPresent() && inDoubt.remove(found.get().value())) {
      saved = found.get();
    } else {
      // A record that has vanished was erased with its player, and must not come back.
      isErased = found.isEmpty() && saved != null;
      isSuperseded = !isErased;
    }
    return saveNow();
  }

  /** Null if the run has changed nothing, which leaves its key unused. */
  private synchronized @Nullable RequestRecord wanted() {
    if (!hasChanged && openWrites == 0) {
      return null;
    }
    if (answer != null && kept == null) {
      kept = KeptAnswer.of(answer);
    }
    int node = message.callee().services().node();
    return new RequestRecord(
        key.digest(),
        node,
        isOver ? 0 : runsUntil,
        kept == null ? seed : 0,
        kept == null ? history.steps() : List.of(),
        kept);
  }
}
