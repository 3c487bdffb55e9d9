package dev.tactus.core.room;

import dev.tactus.api.TactusException;
import dev.tactus.core.config.Limits;
import dev.tactus.core.journal.Input;
import dev.tactus.core.service.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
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
  private final Runnable knock;
  private volatile @Nullable TactusException whyShut;

  /** {@code knock} runs whenever there is something new to take. */
  RoomInbox(Limits limits, Runnable knock) {
    this.limits = limits;
    this.knock = knock;
  }

  /** Queues what the mailbox's limit applies to. Safe on any thread. */
  void offer(Message message) {
    if (waiting.get() >= limits.mailbox()) {
      message.reject(new TactusException(503, "overloaded", "The room is overloaded."));
    } else {
      post(message);
    }
  }

  /** As {@link #offer(Message)}, for something that a sender awaits. Safe on any thread. */
  void offer(InputSender sender, Runnable task) {
    offer(
        new Message() {
          @Override
          public void deliver() {
            task.run();
          }

          @Override
          public void reject(TactusException why) {
            sender.hear(null, why);
          }
        });
  }

  /** Queues what must get in. Safe on any thread. */
  void post(Message message) {
    waiting.incrementAndGet();
    arrivals.add(message);
    TactusException why = whyShut;
    if (why == null) {
      knock.run();
    } else {
      rejectArrivals(why);
    }
  }

  /** Makes something an input, unless it is too large. */
  void admit(Input input, InputSender sender) {
    if (input.getSerializedSize() > limits.maxRoomMessageBytes()) {
      String limit = "A room takes at most " + limits.maxRoomMessageBytes() + " bytes at once.";
      sender.hear(null, new TactusException(400, "too_large", limit));
    } else {
      inputs.add(new Entry(input, sender));
    }
  }

  /** Adds an input of the node's own. */
  void add(Input input) {
    inputs.add(new Entry(input, InputSender.NOBODY));
    knock.run();
  }

  /** Takes up to {@code most} inputs. Whatever arrives meanwhile waits for the next step. */
  Batch take(int most) {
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
    inputs.forEach(entry -> entry.sender().hear(null, why));
    inputs.clear();
    rejectArrivals(why);
  }

  private void rejectArrivals(TactusException why) {
    for (Message message = arrivals.poll(); message != null; message = arrivals.poll()) {
      waiting.decrementAndGet();
      message.reject(why);
    }
  }
}
