package dev.tactus.simulation.world;

/** A fault that lasts a while. It holds for as long as any of its overlapping causes does. */
public final class Condition {
  private final EventQueue events;
  private int causes;

  public Condition(EventQueue events) {
    this.events = events;
  }

  /** Returns what ends this cause. */
  public Runnable begin() {
    causes++;
    return () -> {
      causes--;
      events.retryStalled();
    };
  }

  public boolean holds() {
    return causes > 0;
  }
}
