package dev.tactus.simulation.game;

import dev.tactus.simulation.backend.StoreWrite;
import dev.tactus.simulation.world.EventQueue;
import java.util.Set;
import java.util.TreeSet;

/** Checks that each payment which is due reaches the store once, and that no other does. */
public final class PaymentChecks {
  static final String GROUP = "payments";

  private final EventQueue events;
  private final Set<String> paid = new TreeSet<>();
  private final Set<String> due = new TreeSet<>();

  PaymentChecks(EventQueue events) {
    this.events = events;
  }

  public void expect(String payment) {
    due.add(payment);
  }

  /** A player has been told that the payment is made. */
  public void onAcknowledged(String payment) {
    if (!paid.contains(payment)) {
      events.fail("'" + payment + "' is acknowledged, but the store doesn't have it");
    }
  }

  void onWrite(StoreWrite write) {
    String payment = write.changes().get(0).key();
    if (write.group().name().equals(GROUP) && !paid.add(payment)) {
      events.fail("'" + payment + "' is paid twice");
    }
  }

  void checkAtEnd() {
    due.stream()
        .filter(one -> !paid.contains(one))
        .forEach(one -> events.fail("'" + one + "' is never paid"));
    paid.stream()
        .filter(one -> !due.contains(one))
        .forEach(one -> events.fail("'" + one + "' is paid for nothing"));
  }
}
