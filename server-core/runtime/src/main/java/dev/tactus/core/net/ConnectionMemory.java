package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import io.netty.util.internal.PlatformDependent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Bounds the memory that all connections hold together. Past the bound it sheds those that hold the
 * most: first among strangers, who haven't logged in, and then among all. Safe on any thread.
 */
final class ConnectionMemory {
  /** Holdings are rounded down to this, so that ordinary traffic touches nothing that is shared. */
  static final int UNIT = 4 << 10;

  /** More than a connection holds on its way to an ordinary login, TLS included. */
  private static final int LOGIN_BYTES = 48 << 10;

  private static final long CLOSED = -1;

  private record Holding(Account account, long bytes, boolean isPlayer) {}

  private final Set<Account> accounts = ConcurrentHashMap.newKeySet();
  private final AtomicLong total = new AtomicLong();
  private final long limit;

  ConnectionMemory(Limits limits) {
    long available =
        Math.min(Runtime.getRuntime().maxMemory(), PlatformDependent.maxDirectMemory());
    this.limit = limits.maxBufferedBytes() == 0 ? available / 4 : limits.maxBufferedBytes();
  }

  long total() {
    return total.get();
  }

  /** {@code shed} must free what the connection holds. It may be called on any thread. */
  Account open(BooleanSupplier isPlayer, Runnable shed) {
    Account account = new Account(isPlayer, shed);
    accounts.add(account);
    return account;
  }

  /**
   * Frees a sixteenth of the limit, so that the next read doesn't start this again. Another
   * sixteenth is left to small strangers, or players who filled the rest could stop all logins.
   */
  private synchronized List<Account> closeLargest() {
    if (total.get() <= limit) {
      return List.of();
    }
    List<Holding> largestFirst =
        accounts.stream()
            .map(one -> new Holding(one, one.held.get(), one.isPlayer.getAsBoolean()))
            .filter(one -> one.bytes() > 0)
            .sorted(Comparator.comparingLong(Holding::bytes).reversed())
            .toList();
    long margin = limit / 16;
    long ofStrangers =
        largestFirst.stream().filter(one -> !one.isPlayer()).mapToLong(Holding::bytes).sum();
    List<Holding> order = new ArrayList<>();
    for (Holding one : largestFirst) {
      if (!one.isPlayer() && (one.bytes() > LOGIN_BYTES || ofStrangers > margin)) {
        order.add(one);
        ofStrangers -= one.bytes();
      }
    }
    order.addAll(largestFirst);
    List<Account> closed = new ArrayList<>();
    for (Holding one : order) {
      if (total.get() > limit - margin && one.account().close()) {
        closed.add(one.account());
      }
    }
    return closed;
  }

  /** What one connection holds. */
  final class Account {
    private final AtomicLong held = new AtomicLong();
    private final BooleanSupplier isPlayer;
    private final Runnable shed;

    private Account(BooleanSupplier isPlayer, Runnable shed) {
      this.isPlayer = isPlayer;
      this.shed = shed;
    }

    /** This may shed any connections, this one included, before it returns. */
    void set(long bytes) {
      long now = bytes - bytes % UNIT;
      long before = held.get();
      if (now != before
          && before != CLOSED
          && held.compareAndSet(before, now)
          && total.addAndGet(now - before) > limit) {
        closeLargest().forEach(account -> account.shed.run());
      }
    }

    /** Returns false if it was closed already. */
    boolean close() {
      long before = held.getAndSet(CLOSED);
      if (before == CLOSED) {
        return false;
      }
      total.addAndGet(-before);
      accounts.remove(this);
      return true;
    }
  }
}
