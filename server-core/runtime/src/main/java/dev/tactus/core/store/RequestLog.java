package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.api.store.Stored;
import dev.tactus.core.service.Answer;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.IdempotencyScope;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.RepeatCheck;
import dev.tactus.core.service.RequestMessage;
import dev.tactus.core.timer.Scheduler;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Makes a key name one request. A repeat gets the first answer, from the run that is still going on
 * or from the store, and other data under the key is refused. Safe on any thread.
 */
public final class RequestLog implements RepeatCheck {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final CompletableFuture<Optional<IdempotencyScope>> NO_RUN =
      completedFuture(Optional.empty());

  /** A message that this node is handling. The outcome is empty if it gets no answer. */
  private record Running(String digest, CompletableFuture<Optional<Answer>> outcome) {}

  final Stores stores;
  final Scheduler clock;
  final Random seeds = new SecureRandom();
  final RecentAnswers recent;
  private final Map<RequestSlot, Running> running = new ConcurrentHashMap<>();

  RequestLog(Stores stores, Scheduler clock) {
    this.stores = stores;
    this.clock = clock;
    this.recent = new RecentAnswers(clock);
  }

  public static TactusException keyReused() {
    return new TactusException(409, "key_reused", "This key was used for other data.");
  }

  /** Whether the call under this key has changed anything, itself or through its own calls. */
  public CompletionStage<Boolean> hasChanged(MessageKey call) {
    return RequestSlot.of(call, false)
        .read(stores)
        .thenApply(found -> found.filter(kept -> isFor(call, kept.value())).isPresent());
  }

  private static boolean isFor(MessageKey key, RequestRecord record) {
    return record.digest().equals(key.digest());
  }

  @Override
  public CompletableFuture<Optional<IdempotencyScope>> check(
      RequestMessage message, MessageKey key) {
    if (stores.backend().isEmpty()) {
      return NONE.check(message, key);
    }
    RequestSlot slot = RequestSlot.of(key, message.isFromClient());
    Running mine = new Running(key.digest(), new CompletableFuture<>());
    // A send may never be answered, so nothing waits for one.
    Running first = message.isSend() ? null : running.putIfAbsent(slot, mine);
    if (first != null) {
      if (first.digest().equals(key.digest())) {
        first
            .outcome()
            .thenAccept(answer -> answer.ifPresentOrElse(message::send, () -> retry(message, key)));
      } else {
        message.reject(keyReused());
      }
      return NO_RUN;
    }
    Consumer<Optional<Answer>> onEnd =
        answer -> {
          running.remove(slot, mine);
          mine.outcome().complete(answer);
        };
    return slot.read(stores)
        .thenCompose(found -> decide(message, key, slot, found, onEnd))
        .exceptionally(
            failure -> {
              if (message.isSend()) {
                // Nobody would send it again, and its writes still have their keys.
                return Optional.of(new IdempotencyScope(key));
              }
              message.reject(message.callee().explain(failure));
              return Optional.empty();
            })
        .whenComplete(
            (run, never) -> {
              if (run.isEmpty()) {
                onEnd.accept(Optional.empty());
              }
            })
        .toCompletableFuture();
  }

  private CompletionStage<Optional<IdempotencyScope>> decide(
      RequestMessage message,
      MessageKey key,
      RequestSlot slot,
      Optional<Stored<RequestRecord>> found,
      Consumer<Optional<Answer>> onEnd) {
    RequestRecord record = found.map(Stored::value).orElse(null);
    if (record != null && answerFrom(record, message, key)) {
      return NO_RUN;
    }
    Optional<Answer> remembered = recent.find(slot, key.digest());
    if (remembered.isPresent()) {
      message.send(remembered.get());
      return NO_RUN;
    }
    // If this node's own run were still going on, it would be among those that are running.
    if (record != null
        && record.node() != message.callee().services().node()
        && isRunning(record)) {
      clock.after(POLL, () -> retry(message, key));
      return NO_RUN;
    }
    return WriteHistory.load(stores, record == null ? List.of() : record.steps())
        .thenApply(
            history ->
                Optional.of(
                    new KeyedRun(this, message, key, slot, found.orElse(null), history, onEnd)));
  }

  private static boolean answerFrom(RequestRecord record, RequestMessage message, MessageKey key) {
    if (!isFor(key, record)) {
      message.send(Answer.of(keyReused()));
    } else if (record.answer() != null) {
      message.send(record.answer().toAnswer());
    }
    return message.isAnswered();
  }

  private boolean isRunning(RequestRecord record) {
    return clock.now().toEpochMilli() < record.runsUntil();
  }

  private void retry(RequestMessage message, MessageKey key) {
    if (message.deadline() <= clock.nanos()) {
      message.reject(Failures.timeout());
    } else if (!message.isAnswered()) {
      check(message, key).thenAccept(run -> run.ifPresent(message::runLater));
    }
  }

  /** Gives a message the answer of the other run that has taken its key. */
  void follow(RequestMessage message, MessageKey key, RequestSlot slot) {
    slot.read(stores)
        .thenAccept(
            found -> {
              RequestRecord record = found.map(Stored::value).orElseThrow(KeyedRun::superseded);
              if (!answerFrom(record, message, key)) {
                if (!isRunning(record)) {
                  throw KeyedRun.superseded();
                }
                clock.after(POLL, () -> follow(message, key, slot));
              }
            })
        .exceptionally(
            failure -> {
              message.send(Answer.of(message.callee().explain(failure)));
              return null;
            });
  }
}
