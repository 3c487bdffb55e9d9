package dev.tactus.core.room;

import dev.tactus.api.TactusException;
import dev.tactus.core.config.Limits;
import dev.tactus.core.journal.Input;
import dev.tactus.core.service.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A room's one way in. What arrives waits here and not in the mailbox, so a room that ticks is
 * woken once a tick however much is sent to it.
 */
final class RoomInbox {
  private static final int STEP_BYTES = 1 << 20;

  /** One step's inputs, and who awaits the answer to each. */
  record Batch(List<Input> inputs, List<InputSender> senders) {
    static final Batch EMPTY = new Batch(List.of(), List.of());
  }

  private record Entry(Input input, InputSender sender) {}

  private final Queue<Message> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicInteger waiting = new AtomicInteger();
  private final Queue<Entry> inputs = new ArrayDeque<>(2);
  private final Limits limits;
  private final Runnable onWork;
  private volatile @Nullable TactusException whyShut;
  private volatile boolean isAwaited;

  /** {@code onWork} runs whenever there is something new to take. */
  RoomInbox(Limits limits, Runnable onWork) {
    this.limits = limits;
    this.onWork = onWork;
  }

  /** Queues what the mailbox's limit applies to. Safe on any thread. */
  void offer(Message message) {
    if (waiting.get() >= limits.mailbox()) {
      message.reject(new TactusException(503, "overloaded", "The room is overloaded."));
    } else {
      post(message);
      isAwaited = true;
    }
  }

  /**
   * Queues a task that must answer the sender that it is given. Safe on any thread.
   *
   * @param onSuccess runs before the room goes on, and before the stage completes
   */
  CompletableFuture<Void> offer(Runnable onSuccess, Consumer<InputSender> task) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    offer(
        new Message() {
          @Override
          public void deliver() {
            task.accept(
                (data, failure) -> {
                  if (failure != null) {
                    reject(failure);
                  } else {
                    onSuccess.run();
                    outcome.complete(null);
                  }
                });
          }

          @Override
          public void reject(TactusException why) {
            outcome.completeExceptionally(why);
          }
        });
    return outcome;
  }

  /** Queues what nobody awaits, or drops it if the room is overloaded. Safe on any thread. */
  void postOrDrop(Message message) {
    if (waiting.get() < limits.mailbox()) {
      post(message);
    }
  }

  /** Queues what must get in. Safe on any thread. */
  void post(Message message) {
    waiting.incrementAndGet();
    arrivals.add(message);
    TactusException why = whyShut;
    if (why == null) {
      onWork.run();
    } else {
      rejectArrivals(why);
    }
  }

  /** Makes something an input, unless it is too large. */
  void admit(Input input, InputSender sender) {
    if (input.getSerializedSize() > limits.maxRoomMessageBytes()) {
      String limit = "A room takes at most " + limits.maxRoomMessageBytes() + " bytes at once.";
      sender.answer(null, new TactusException(400, "too_large", limit));
    } else {
      inputs.add(new Entry(input, sender));
    }
  }

  /** Adds an input of the node's own. */
  void add(Input input) {
    inputs.add(new Entry(input, InputSender.NOBODY));
    onWork.run();
  }

  /** Adds the result of one of the room's calls. */
  void addResult(Input result) {
    isAwaited = true;
    add(result);
  }

  /** Whether a request or a result has come since the last step. */
  boolean isAwaited() {
    return isAwaited;
  }

  /** Takes up to {@code most} inputs. Whatever arrives meanwhile waits for the next step. */
  Batch take(int most) {
    isAwaited = false;
    int arrived = waiting.get();
    if (arrived == 0 && inputs.isEmpty()) {
      return Batch.EMPTY;
    }
    Batch batch = new Batch(new ArrayList<>(), new ArrayList<>());
    for (int bytes = 0; bytes < STEP_BYTES && batch.inputs().size() < most; ) {
      Entry entry = inputs.poll();
      if (entry != null) {
        batch.inputs().add(entry.input());
        batch.senders().add(entry.sender());
        bytes += entry.input().getSerializedSize();
      } else if (arrived-- == 0 || !deliverArrival()) {
        break;
      }
    }
    return batch;
  }

  private boolean deliverArrival() {
    Message message = arrivals.poll();
    if (message != null) {
      waiting.decrementAndGet();
      message.deliver();
    }
    return message != null;
  }

  boolean isEmpty() {
    return inputs.isEmpty() && arrivals.isEmpty();
  }

  /** Refuses what waits, and all that comes later. */
  void shut(TactusException why) {
    whyShut = why;
    inputs.forEach(entry -> entry.sender().answer(null, why));
    inputs.clear();
    rejectArrivals(why);
  }

  /** As {@link #shut}, but it leaves what the room has begun to take. Safe on any thread. */
  void refuseArrivals(TactusException why) {
    whyShut = why;
    rejectArrivals(why);
  }

  private void rejectArrivals(TactusException why) {
    for (Message message = arrivals.poll(); message != null; message = arrivals.poll()) {
      waiting.decrementAndGet();
      message.reject(why);
    }
  }
}
