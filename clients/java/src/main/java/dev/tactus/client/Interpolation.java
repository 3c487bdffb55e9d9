package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns states that come unevenly into one for each frame of the screen, a little in the past. It
 * comes from {@link Room#interpolate}, and is safe on any thread.
 *
 * @param <T> what the state is read as, as by {@link Data#as}
 */
public final class Interpolation<T> {
  private static final int MAX_FRAMES = 256;

  /** {@code start} is the tick at which the picture begins to move toward this state. */
  private record Frame(long tick, JsonNode state, double start) {}

  private record Moment(Frame earlier, Frame later, double fraction) {
    double tick() {
      return earlier.tick() + fraction * (later.tick() - earlier.tick());
    }
  }

  private final Room room;
  private final Inputs inputs;
  private final Loop loop;
  private final Class<T> type;
  private final Blender blender;

  /** Oldest first. */
  private final List<Frame> frames = new ArrayList<>();

  private List<Subscription> subscriptions = List.of();
  private RoomClock clock;
  private double pace;

  Interpolation(Room room, Inputs inputs, Loop loop, Class<T> type, Blending blending) {
    this.room = room;
    this.inputs = inputs;
    this.loop = loop;
    this.type = type;
    this.blender = new Blender(blending);
    this.clock = new RoomClock(periodOf(room), room.syncEvery());
    this.pace = paceOf(room);
  }

  /** It subscribes before it reads the room's state, so that none can slip between the two. */
  synchronized void start() {
    subscriptions =
        List.of(
            room.updateListeners.add(this::onState),
            room.onPaused(paused -> onPace()),
            room.onPosition(position -> onPace()));
    Room.View view = room.view();
    if (view != null) {
      frames.add(new Frame(view.tick(), view.state().asTree(), (double) view.tick()));
    }
  }

  /**
   * The whole state to draw now; null before the first. The next inputs tell the room that this is
   * what the player saw. Read blended numbers as doubles, since they get fractions.
   *
   * @throws IllegalArgumentException if the state doesn't fit the type
   */
  public @Nullable T value() {
    Moment now = locate();
    if (now == null) {
      return null;
    }
    inputs.noteDrawn(now.tick());
    return Data.ofTree(blender.between(now.earlier().state(), now.later().state(), now.fraction()))
        .as(type);
  }

  /** The tick of that value, with a fraction. Only a seek, or a room that lost steps, lowers it. */
  public double tick() {
    Moment now = locate();
    return now == null ? 0 : now.tick();
  }

  /** How far the picture aims to stay behind the newest states. */
  public synchronized Duration delay() {
    return Duration.ofMillis(Math.round(clock.delay()));
  }

  /** Takes no more states. */
  public synchronized void stop() {
    subscriptions.forEach(Subscription::cancel);
  }

  private static double periodOf(Room room) {
    Room.Position position = room.position();
    return 1000 / (room.tickHertz() * (position == null ? 1 : position.speed()));
  }

  /** How fast the room's time passes. */
  private static double paceOf(Room room) {
    Room.Position position = room.position();
    if (position == null) {
      return room.paused() ? 0 : 1;
    }
    return position.paused() ? 0 : position.speed();
  }

  private synchronized void onPace() {
    if (pace != paceOf(room)) {
      pace = paceOf(room);
      clock.resync(periodOf(room), loop.millis());
    }
  }

  private synchronized void onState(StateDecoder.Update update) {
    double now = loop.millis();
    long tick = update.tick();
    boolean goesBack = !frames.isEmpty() && tick < frames.get(frames.size() - 1).tick();
    if (goesBack || (update.isWhole() && room.playback())) {
      frames.clear();
      clock = new RoomClock(periodOf(room), room.syncEvery());
    } else if (update.isWhole()) {
      clock.resync(periodOf(room), now);
    }
    double reached = clock.onState(tick, now);
    Frame last = frames.isEmpty() ? null : frames.get(frames.size() - 1);
    if (last != null && last.tick() == tick) {
      frames.set(frames.size() - 1, new Frame(tick, update.state(), last.start()));
      return;
    }
    // A picture that has stood still, for loss or for lack of news, moves on from where it is.
    double start = Math.min(reached, (double) (tick - room.syncEvery()));
    frames.add(
        new Frame(
            tick, update.state(), Math.max((double) (last == null ? tick : last.tick()), start)));
    forgetBefore(reached);
  }

  private void forgetBefore(double tick) {
    while (frames.size() > MAX_FRAMES || (frames.size() > 1 && frames.get(1).tick() <= tick)) {
      frames.remove(0);
    }
  }

  private synchronized @Nullable Moment locate() {
    double tick = clock.at(loop.millis());
    forgetBefore(tick);
    if (frames.isEmpty()) {
      return null;
    }
    Frame earlier = frames.get(0);
    if (frames.size() == 1 || tick <= frames.get(1).start()) {
      return new Moment(earlier, earlier, 0);
    }
    Frame later = frames.get(1);
    return new Moment(earlier, later, (tick - later.start()) / (later.tick() - later.start()));
  }
}
