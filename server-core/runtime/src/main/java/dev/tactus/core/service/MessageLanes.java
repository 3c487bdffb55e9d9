package dev.tactus.core.service;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Keeps a service's messages in order while a keyed one waits for its {@link RepeatCheck}. Each
 * connection has a lane, so that one client's wait holds up no other. All other messages share one.
 * Use it on the service's turn.
 */
final class MessageLanes {
  static final long SHARED = -1;

  private final Map<Long, Deque<Message>> lanes = new HashMap<>(2);
  private final Consumer<Runnable> onTurn;
  private final Consumer<Message> receiver;
  private final AtomicInteger size = new AtomicInteger();

  MessageLanes(Consumer<Runnable> onTurn, Consumer<Message> receiver) {
    this.onTurn = onTurn;
    this.receiver = receiver;
  }

  static boolean isReady(Message message) {
    RequestMessage request = message.request();
    return request == null || request.check == null || request.check.isDone();
  }

  /** Passes the message to the receiver, once it and those before it in its lane are ready. */
  void add(Message message) {
    RequestMessage request = message.request();
    long lane = request == null ? SHARED : request.lane();
    Deque<Message> waiting = lanes.computeIfAbsent(lane, none -> new ArrayDeque<>(2));
    waiting.add(message);
    size.incrementAndGet();
    if (waiting.size() == 1) {
      release(lane);
    }
  }

  private void release(long lane) {
    Deque<Message> waiting = lanes.getOrDefault(lane, new ArrayDeque<>(0));
    while (!waiting.isEmpty() && isReady(waiting.getFirst())) {
      size.decrementAndGet();
      receiver.accept(waiting.removeFirst());
    }
    if (waiting.isEmpty()) {
      lanes.remove(lane);
    } else {
      RequestMessage first = requireNonNull(waiting.getFirst().request());
      requireNonNull(first.check).thenRun(() -> onTurn.accept(() -> release(lane)));
    }
  }

  /** Takes all that waits. */
  List<Message> drain() {
    List<Message> all = lanes.values().stream().flatMap(Deque::stream).toList();
    lanes.values().forEach(Deque::clear);
    size.set(0);
    return all;
  }

  /** Safe on any thread. */
  int size() {
    return size.get();
  }
}
