package dev.tactus.core.session;

import dev.tactus.core.config.Conf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ObjLongConsumer;

/** A session's numbered pushes that its client may not have seen. Not thread-safe. */
final class Backlog {
  private final Conf.Sessions limits;
  private final Deque<Notice> kept = new ArrayDeque<>(0);
  private long last;
  private long bytes;

  Backlog(Conf.Sessions limits) {
    this.limits = limits;
  }

  /** Returns the push's number. The oldest make way. */
  long add(Notice notice) {
    kept.addLast(notice);
    bytes += notice.size();
    while (kept.size() > limits.resumePushes() || bytes > limits.resumeBytes()) {
      dropOldest();
    }
    return ++last;
  }

  /** Whether all that follows {@code seen} is here. */
  boolean reaches(long seen) {
    return seen <= last && seen >= last - kept.size();
  }

  void acknowledge(long seen) {
    while (seen <= last && seen > last - kept.size()) {
      dropOldest();
    }
  }

  void replay(ObjLongConsumer<Notice> client) {
    long seq = last - kept.size();
    for (Notice notice : kept) {
      client.accept(notice, ++seq);
    }
  }

  private void dropOldest() {
    bytes -= kept.removeFirst().size();
  }
}
