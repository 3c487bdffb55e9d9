package dev.tactus.core.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.value.Sha256;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One run of a keyed message's handler. If the message runs again, its writes and calls derive the
 * same keys again. Keys are numbered separately for each target, so a run that takes another path
 * doesn't reuse the key of a different write.
 *
 * <p>This class only derives keys. The store's subclass also keeps what the run does and answers.
 */
public class IdempotencyScope {
  protected final MessageKey key;
  private final Map<String, Integer> derived = new HashMap<>(4);
  private final Map<String, Deque<String>> unused = new HashMap<>(2);

  /** How many stages and calls the handler is waiting for. */
  final AtomicInteger waits = new AtomicInteger();

  /** How many of the handler's timers and posted tasks have yet to run. */
  final AtomicInteger callbacks = new AtomicInteger();

  public IdempotencyScope(MessageKey key) {
    this.key = key;
  }

  protected final boolean isWaiting() {
    return waits.get() > 0 || hasPendingCallbacks();
  }

  protected final boolean hasPendingCallbacks() {
    return callbacks.get() > 0;
  }

  void giveBack(String what, String derivedKey) {
    unused.computeIfAbsent(what, none -> new ArrayDeque<>(1)).add(derivedKey);
  }

  String derive(String what) {
    Deque<String> spare = unused.get(what);
    if (spare != null && !spare.isEmpty()) {
      return spare.remove();
    }
    return Sha256.hex(
        (key.value() + "\n" + derived.merge(what, 1, Integer::sum) + "\n" + what).getBytes(UTF_8));
  }

  /** The key of a message that the handler sends. */
  public MessageKey deriveFor(String method) {
    return new MessageKey(derive(method), key.digest(), key.player());
  }

  /** What the handler draws from, on its service's turn. Null leaves it the JDK's own chance. */
  protected @Nullable Random chance() {
    return null;
  }

  /** The handler is about to run. */
  protected void onStart() {}

  /** The handler has called another service, which may change something for it. */
  public void onCall(MessageKey call, CompletableFuture<?> reply) {}

  /** The handler has changed something outside the store, or may have. */
  public void onChange() {}

  /** Passes the handler's answer on. Safe on any thread, as is {@link #onDropped}. */
  protected void onAnswer(RequestMessage message, Answer answer) {
    message.send(answer);
  }

  /** The handler will never answer, since its service is gone or has refused the message. */
  protected void onDropped() {}

  /** Whether someone awaits an answer that the handler has yet to give. */
  protected boolean isAwaited() {
    return false;
  }
}
