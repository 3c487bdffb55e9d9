package dev.tactus.client;

import java.util.List;

/**
 * Says when each input is due, so that the room's buffer is just deep enough for the jitter. Times
 * are in milliseconds.
 *
 * <p>A tick that finds no input deepens that buffer by itself, since all later inputs then wait a
 * tick longer. So this only ever slows down, and at most to half speed.
 */
final class Pacer {
  /** A timer that is late makes up for this much of the time that it missed. */
  private static final double CATCH_UP = 100;

  /** A small backlog shrinks by two thirds in about this time. */
  private static final double DRAIN = 200;

  private final double period;
  private Peaks leads = new Peaks();
  private boolean wasOnBaseline;
  private double due = Double.NEGATIVE_INFINITY;

  /** The latest time at which the next input would still reach the room before its tick. */
  private double deadline = Double.NEGATIVE_INFINITY;

  Pacer(double period) {
    this.period = period;
  }

  /** When the next input is due. */
  double due() {
    return due;
  }

  /**
   * A lead is how long before its tick an input must leave. It is measured between the room's clock
   * and this one, so it includes their difference.
   */
  void onState(StateDecoder.Update update, List<Inputs.Pending> pending, double now) {
    // The connection's stalls say nothing about the datagrams that follow it.
    if (update.isWhole() || update.isOnBaseline() != wasOnBaseline) {
      reset();
    }
    wasOnBaseline = update.isOnBaseline();
    double nextTick = (update.tick() + 1) * period;
    // This input had not reached the room, so it needs at least until the next tick.
    double missing =
        update.waiting() < pending.size() ? pending.get(update.waiting()).at() : Math.max(due, now);
    double lead = nextTick - missing;
    leads.add(lead, now);
    deadline = nextTick + pending.size() * period - Math.max(lead, leads.usual());
  }

  /** Call when the room's clock may have stood still. */
  void reset() {
    leads = new Peaks();
    deadline = Double.NEGATIVE_INFINITY;
  }

  /** Gives the time of the input that is due, and moves on to the next. */
  double take(double now) {
    double at = now - due > CATCH_UP ? now : due;
    double backlog = Math.max(0, deadline - at);
    due = at + period + Math.min(period, backlog * Math.min(1, period / DRAIN));
    deadline += period;
    return at;
  }
}
