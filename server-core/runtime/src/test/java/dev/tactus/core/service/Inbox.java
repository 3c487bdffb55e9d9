package dev.tactus.core.service;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A bare mailbox that runs what it is given. */
final class Inbox extends Mailbox {
  Inbox(Workers workers) {
    super(workers);
  }

  @Override
  public String label() {
    return "test/inbox";
  }

  @Override
  void receive(Message message) {
    Worker.noteCallback();
    message.deliver();
  }

  @Override
  void onBacklog(int length) {}

  /** Returns once a worker is inside a callback that lasts until {@code release} completes. */
  void occupyUntil(CompletableFuture<?> release) {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    enqueue(
        () -> {
          entered.complete(null);
          release.join();
        });
    entered.orTimeout(30, TimeUnit.SECONDS).join();
  }
}
