package dev.tactus.core.session;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A session's last closing pushes, and which of them its client is known to have. Not thread-safe.
 */
final class SentCloses {
  /** More than the results that one login gets. */
  private static final int REMEMBERED = 128;

  private static final long RECEIVED = 0;

  private record Sent(int fingerprint, long seq) {}

  private final List<Sent> all = new ArrayList<>(0);

  void add(PushMessage push, long seq) {
    if (all.size() == REMEMBERED) {
      all.remove(0);
    }
    all.add(new Sent(fingerprintOf(push), seq));
  }

  boolean wasSent(PushMessage push) {
    int fingerprint = fingerprintOf(push);
    return all.stream().anyMatch(sent -> sent.fingerprint() == fingerprint);
  }

  boolean wasReceived(PushMessage push) {
    return all.contains(new Sent(fingerprintOf(push), RECEIVED));
  }

  /**
   * Notes that the client has the pushes up to {@code seen}, and returns whether any close is news.
   */
  boolean confirm(long seen) {
    boolean isNews = false;
    for (int i = 0; i < all.size(); i++) {
      Sent sent = all.get(i);
      if (sent.seq() != RECEIVED && sent.seq() <= seen) {
        all.set(i, new Sent(sent.fingerprint(), RECEIVED));
        isNews = true;
      }
    }
    return isNews;
  }

  void forgetUnconfirmed() {
    all.removeIf(sent -> sent.seq() != RECEIVED);
  }

  private static int fingerprintOf(PushMessage push) {
    return Objects.hash(push.room(), Arrays.hashCode(requireNonNull(push.data()).json()));
  }
}
