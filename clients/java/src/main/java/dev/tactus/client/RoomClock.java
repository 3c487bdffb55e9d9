package dev.tactus.client;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Says which tick to draw. It follows the room's clock, just so far behind that the next state has
 * usually come. It may run past the newest state, but never goes back before a tick that was drawn.
 * Times are in milliseconds.
 */
final class RoomClock {
  /** The quickest state of this long tells where the room's clock is. */
  private static final double QUICKEST_OF = 1000;

  /** The server believes no more delay than two sync intervals and this. */
  private static final double MAX_EXTRA_DELAY = 100;

  /** A longer gap between states is a room with no news, and not loss. */
  private static final int MAX_LOST_SYNCS = 3;

  /** The clock closes a small drift by two thirds in about this time. */
  private static final double SLEW_TIME = 500;

  private static final double MAX_SLEW = 0.1;

  /** A clock that is behind by more than this and a sync interval jumps ahead. */
  private static final double JUMP = 500;

  /** When a state came, and that time less its tick's. */
  private record Arrival(double at, double offset) {}

  private final int syncEvery;

  /** The lowest offset is first. */
  private final Deque<Arrival> arrivals = new ArrayDeque<>();

  /** How long after a state's time the next one came, beyond the quickest's travel. */
  private Peaks waits = new Peaks();

  private double period;
  private double newest = Double.NEGATIVE_INFINITY;
  private double tick = Double.NEGATIVE_INFINITY;
  private double readAt;

  RoomClock(double period, int syncEvery) {
    this.period = period;
    this.syncEvery = syncEvery;
  }

  /** How far it aims to stay behind the quickest states. */
  double delay() {
    double interval = syncEvery * period;
    double wanted = Math.max(waits.usual(), interval) + interval / 2;
    return Math.min(wanted, 2 * interval + MAX_EXTRA_DELAY);
  }

  /** Call when the room's clock may have stood still, or has changed its speed. */
  void resync(double newPeriod, double now) {
    at(now);
    arrivals.clear();
    if (newPeriod != period) {
      period = newPeriod;
      waits = new Peaks();
    }
  }

  /** Notes a state's arrival, and returns the tick that the picture had reached. */
  double onState(long stateTick, double now) {
    double offset = now - stateTick * period;
    arrivals.removeIf(earlier -> earlier.offset() >= offset || now - earlier.at() >= QUICKEST_OF);
    arrivals.add(new Arrival(now, offset));
    double gap = stateTick - newest;
    double interval = Math.max(gap <= MAX_LOST_SYNCS * syncEvery ? gap : 0, syncEvery) * period;
    waits.add(offset - arrivals.element().offset() + interval, now);
    double reached = at(now);
    newest = (double) stateTick;
    return reached;
  }

  double at(double now) {
    double elapsed = now - readAt;
    readAt = now;
    tick += elapsed / period;
    if (arrivals.isEmpty()) {
      return tick;
    }
    double target = (now - arrivals.element().offset() - delay()) / period;
    double drift = (target - tick) * period;
    if (drift > JUMP + syncEvery * period) {
      tick = target;
    } else if (drift < 0 && tick > newest) {
      // The picture stands at the newest state, so nobody sees the clock go back that far.
      tick = Math.max(target, newest);
    } else {
      double slew = Math.min(MAX_SLEW, Math.abs(drift) / SLEW_TIME) * elapsed;
      tick += Math.copySign(Math.min(slew, Math.abs(drift)), drift) / period;
    }
    return tick;
  }
}
