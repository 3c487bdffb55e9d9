package dev.tactus.redis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The requests that wait in one lane of a {@link Pipeline}, whose lock guards it. */
final class RequestQueue {
  private static final long MOST_BYTES = 64L << 20;

  private final int mostOperations;
  private final Deque<Request> requests = new ArrayDeque<>();
  private int operations;
  private long bytes;

  RequestQueue(int mostOperations) {
    this.mostOperations = mostOperations;
  }

  /** Whether new operations must be refused. Requests that are being resent are always taken. */
  boolean isFull() {
    return operations >= mostOperations || bytes >= MOST_BYTES;
  }

  boolean isEmpty() {
    return requests.isEmpty();
  }

  int operations() {
    return operations;
  }

  void addFirst(Request request) {
    requests.addFirst(request);
    count(request, 1);
  }

  void addLast(Request request) {
    requests.addLast(request);
    count(request, 1);
  }

  /** Removes up to so many from the front. */
  List<Request> take(int most) {
    List<Request> taken = new ArrayList<>();
    while (taken.size() < most && !requests.isEmpty()) {
      Request request = requests.remove();
      count(request, -1);
      taken.add(request);
    }
    return taken;
  }

  private void count(Request request, int sign) {
    operations += request.isCounted ? sign : 0;
    bytes += sign * request.bytes;
  }
}
