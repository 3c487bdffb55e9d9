package dev.tactus.core.room;

import dev.tactus.core.timer.Cadence;
import dev.tactus.core.timer.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongConsumer;

/**
 * Ticks the rooms. Those of one rate share alarms in small groups, and the groups are spread over
 * the interval, so the timer thread wakes seldom and the workers get no burst. Safe on any thread.
 */
public final class RoomTicker {
  private static final int GROUP_SIZE = 8;

  /** While groups can be about this far apart, each room gets its own, and waits for no other. */
  private static final long GROUP_SPACING_NANOS = 4_000_000;

  /** Its multiples fall evenly between 0 and 1, however many are taken. */
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  final Scheduler clock;
  final TickMeters meters;
  private final Map<Integer, Rate> rates = new HashMap<>();
  private long groupsMade;

  public RoomTicker(Scheduler clock, MeterRegistry registry) {
    this.meters = new TickMeters(registry);
    this.clock = clock;
  }

  /** Runs a brief task at this rate, with the next beat's time, and returns what ends that. */
  synchronized Runnable add(int hertz, LongConsumer onBeat) {
    Rate rate = rates.computeIfAbsent(hertz, first -> new Rate());
    long interval = Cadence.timeOf(1, hertz);
    Group group;
    if (rate.withSpace.isEmpty() || rate.groups < interval / GROUP_SPACING_NANOS) {
      long phase = (long) (groupsMade++ * GOLDEN_RATIO % 1 * interval);
      group = new Group(new Cadence(hertz, clock.nanos() - phase));
      rate.groups++;
      group.awaitBeat();
    } else {
      group = rate.withSpace.iterator().next();
      rate.withSpace.remove(group);
    }
    group.members.add(onBeat);
    if (group.members.size() < GROUP_SIZE) {
      rate.withSpace.add(group);
    }
    return () -> remove(rate, group, onBeat);
  }

  private synchronized void remove(Rate rate, Group group, LongConsumer onBeat) {
    group.members.remove(onBeat);
    if (group.members.isEmpty()) {
      group.ended = true;
      rate.groups--;
      rate.withSpace.remove(group);
    } else {
      rate.withSpace.add(group);
    }
  }

  /** The groups that tick at one rate. */
  private static final class Rate {
    /** They take new rooms in turn. */
    final Set<Group> withSpace = new LinkedHashSet<>();

    int groups;
  }

  private final class Group {
    final List<LongConsumer> members = new CopyOnWriteArrayList<>();
    final Cadence cadence;
    volatile boolean ended;

    Group(Cadence cadence) {
      this.cadence = cadence;
    }

    void awaitBeat() {
      clock.at(cadence.deadline(), this::beat);
    }

    private void beat() {
      if (!ended) {
        cadence.advance(clock.nanos());
        awaitBeat();
        long next = cadence.deadline();
        members.forEach(member -> member.accept(next));
      }
    }
  }
}
