package dev.tactus.simulation.world;

/** One direction between two hosts, and the faults that it can have. */
public final class Wire {
  /** Nothing gets through. What is sent waits, as TCP's retransmissions do. */
  public final Condition cut;

  /** A message takes up to 400 ms. */
  public final Condition slow;

  /** A firewall refuses new connections, as a closed port does. */
  public final Condition refusing;

  /** The sender has too much unsent. */
  public final Condition congested;

  private final EventQueue events;

  Wire(EventQueue events) {
    this.events = events;
    this.cut = new Condition(events);
    this.slow = new Condition(events);
    this.refusing = new Condition(events);
    this.congested = new Condition(events);
  }

  long delay() {
    return events.random.nextLong(
        100 * EventQueue.MICROS, (slow.holds() ? 400 : 1) * EventQueue.MILLIS);
  }
}
