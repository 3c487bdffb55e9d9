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

  /** Its multiples fall evenly between 0 and 1, however many are taken. */
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  final Scheduler clock;
  final TickMeters meters;
  private final Map<Integer, Set<Group>> withSpace = new HashMap<>();
  private long groupsMade;

  public RoomTicker(Scheduler clock, MeterRegistry registry) {
    this.meters = new TickMeters(registry);
    this.clock = clock;
  }

  /** Runs a brief task at this rate, with the next beat's time, and returns what ends that. */
  synchronized Runnable add(int hertz, LongConsumer onBeat) {
    Set<Group> open = withSpace.computeIfAbsent(hertz, rate -> new LinkedHashSet<>());
    if (open.isEmpty()) {
      long phase = (long) (groupsMade++ * GOLDEN_RATIO % 1 * Cadence.timeOf(1, hertz));
      Group made = new Group(new Cadence(hertz, clock.nanos() - phase));
      open.add(made);
      made.awaitBeat();
    }
    Group group = open.iterator().next();
    group.members.add(onBeat);
    if (group.members.size() == GROUP_SIZE) {
      open.remove(group);
    }
    return () -> remove(open, group, onBeat);
  }

  private synchronized void remove(Set<Group> open, Group group, LongConsumer onBeat) {
    group.members.remove(onBeat);
    if (group.members.isEmpty()) {
      group.ended = true;
      open.remove(group);
    } else {
      open.add(group);
    }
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
