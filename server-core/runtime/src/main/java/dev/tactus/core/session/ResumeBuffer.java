package dev.tactus.core.session;

import dev.tactus.core.config.Conf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ObjLongConsumer;

/** A session's numbered pushes that its client may not have seen. Not thread-safe. */
final class ResumeBuffer {
  private final Conf.Sessions limits;
  private final Deque<PushMessage> kept = new ArrayDeque<>(0);
  private long last;
  private long bytes;

  ResumeBuffer(Conf.Sessions limits) {
    this.limits = limits;
  }

  /** Returns the push's sequence number. The oldest pushes are dropped if the buffer is full. */
  long add(PushMessage push) {
    kept.addLast(push);
    bytes += push.size();
    while (kept.size() > limits.resumePushes() || bytes > limits.resumeBytes()) {
      dropOldest();
    }
    return ++last;
  }

  long last() {
    return last;
  }

  /** Whether the buffer still has every push after {@code seen}. */
  boolean reaches(long seen) {
    return seen <= last && seen >= last - kept.size();
  }

  void acknowledge(long seen) {
    while (seen <= last && seen > last - kept.size()) {
      dropOldest();
    }
  }

  void replay(ObjLongConsumer<PushMessage> client) {
    long seq = last - kept.size();
    for (PushMessage push : kept) {
      client.accept(push, ++seq);
    }
  }

  private void dropOldest() {
    bytes -= kept.removeFirst().size();
  }
}
