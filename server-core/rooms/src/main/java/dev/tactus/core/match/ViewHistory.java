package dev.tactus.core.match;

import dev.tactus.api.Player;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.CaptureCodec;
import dev.tactus.core.capture.Interpolation;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.session.NumberedInputs;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The recent states of each of a room's views, for a rewind. Times are in 256ths of a tick. */
final class ViewHistory {
  private static final Duration LONGEST = Duration.ofSeconds(2);
  private static final List<String> USUALLY_BLENDED = List.of("x", "y", "z");

  /** A view's state from this tick on. */
  private record Entry(long tick, Capture view) {
    long time() {
      return tick * NumberedInputs.TICK;
    }
  }

  private final long limit;
  private final long syncInterval;
  private final Interpolation interpolation;

  /** Oldest first, by player. The shared view's key is empty. */
  private final Map<String, Deque<Entry>> timelines = new LinkedHashMap<>();

  ViewHistory(Kind kind, Duration limit, List<String> blended) {
    if (!kind.ticks()) {
      throw new IllegalStateException(kind.name() + " needs a tick rate to rewind");
    }
    if (limit.isNegative() || limit.isZero() || limit.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "a room can rewind for over 0 and up to 2 s, not " + limit);
    }
    this.limit = PlayerInputs.ticksOf(limit.toMillis(), kind.rules().tickHertz());
    this.syncInterval = (long) kind.rules().syncEvery() * NumberedInputs.TICK;
    this.interpolation =
        new Interpolation(Set.copyOf(blended.isEmpty() ? USUALLY_BLENDED : blended));
  }

  private static String keyOf(@Nullable Player of) {
    return of == null ? "" : of.id();
  }

  void add(@Nullable Player of, long tick, Capture view) {
    Deque<Entry> timeline = timelines.computeIfAbsent(keyOf(of), first -> new ArrayDeque<>());
    Entry newest = new Entry(tick, view);
    if (!timeline.isEmpty() && timeline.getLast().tick() == tick) {
      timeline.removeLast(); // A restore captures the views again.
    }
    timeline.add(newest);
    // The last state from before the limit is kept, since it is what the view was at the limit.
    Entry oldest = timeline.remove();
    while (!timeline.isEmpty() && timeline.element().time() <= newest.time() - limit) {
      oldest = timeline.remove();
    }
    timeline.addFirst(oldest);
  }

  void forget(Player player) {
    timelines.remove(player.id());
  }

  /**
   * The view as a client drew it, {@code lag} before this tick. Null if it has had no state yet.
   */
  @Nullable Capture at(@Nullable Player of, long tick, long lag) {
    Deque<Entry> timeline = timelines.get(keyOf(of));
    if (timeline == null) {
      return null;
    }
    long time = tick * NumberedInputs.TICK - Math.min(lag, limit);
    Entry before = timeline.element();
    for (Entry after : timeline) {
      if (after.time() > time) {
        // A view that had no change stood still until the sync before its next one.
        long start = Math.max(before.time(), after.time() - syncInterval);
        return time <= start
            ? before.view()
            : interpolation.between(
                before.view(), after.view(), (double) (time - start) / (after.time() - start));
      }
      before = after;
    }
    return before.view();
  }

  void save(Snapshot.Builder snapshot) {
    List<Capture> views = new ArrayList<>();
    timelines.forEach(
        (key, timeline) -> {
          Snapshot.Timeline.Builder saved = snapshot.addTimelinesBuilder().setPlayer(key);
          for (Entry entry : timeline) {
            saved.addTicks(entry.tick());
            views.add(entry.view());
          }
        });
    snapshot.setPastViews(CaptureCodec.write(views));
  }

  void restore(Snapshot snapshot) {
    timelines.clear();
    Iterator<Capture> views = CaptureCodec.read(snapshot.getPastViews()).iterator();
    for (Snapshot.Timeline saved : snapshot.getTimelinesList()) {
      Deque<Entry> timeline = new ArrayDeque<>();
      saved.getTicksList().forEach(tick -> timeline.add(new Entry(tick, views.next())));
      timelines.put(saved.getPlayer(), timeline);
    }
  }
}
