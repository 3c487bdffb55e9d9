package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * Turns a predicted value, which jumps at each input and correction, into one for each frame. Safe
 * on any thread. Times are in milliseconds.
 */
final class Smoother {
  /** An error shrinks by about two thirds in this time. */
  private static final double FADE = 100;

  /** An error is gone this long after the last correction. */
  private static final double SETTLE = 10 * FADE;

  /** By default, a correction snaps if it would take longer than this to travel. */
  private static final double SNAP_TRAVEL = 500;

  /**
   * One blended number. It is drawn as its target plus what is left of the two offsets.
   *
   * @param glide from the last input; it runs out evenly until the next
   * @param error from corrections; it fades
   */
  private record Track(double target, double glide, double error) {
    static Track still(double target) {
      return new Track(target, 0, 0);
    }
  }

  private final Blender blender;
  private final OptionalDouble snap;
  private final double snapSteps;
  private final Loop loop;
  private Map<String, Track> tracks = Map.of();
  private JsonNode target = MissingNode.getInstance();
  private double changedAt;
  private double glideEnds = Double.NEGATIVE_INFINITY;
  private double settledAt = Double.NEGATIVE_INFINITY;
  private double longestStep;
  private double correction;

  Smoother(Blender blender, OptionalDouble snap, double period, Loop loop) {
    this.blender = blender;
    this.snap = snap;
    this.snapSteps = Math.max(2, SNAP_TRAVEL / period);
    this.loop = loop;
  }

  /** The latest prediction, or the missing node. */
  synchronized JsonNode target() {
    return target;
  }

  /** How far the last correction moved it, in the number that moved most. Angles don't count. */
  synchronized double correction() {
    return correction;
  }

  /** Glides to the value that an input has given, and is there at the time {@code until}. */
  synchronized void step(JsonNode value, double until) {
    double distance = retarget(value, false);
    glideEnds = until;
    longestStep = Math.max(longestStep, distance);
    jumpIf(distance > snap.orElse(Double.POSITIVE_INFINITY));
  }

  /** Fades to the value that a state has given. */
  synchronized void correct(JsonNode value) {
    // What the room keeps pushing along has a speed too, even if no input has ever moved it.
    double speed = Math.max(longestStep, correction);
    correction = retarget(value, true);
    jumpIf(correction > snap.orElse(speed * snapSteps));
  }

  synchronized JsonNode value() {
    double now = loop.millis();
    return blender.map(
        target,
        (number, path, mode) -> {
          Track left = leftOf(path, number, now);
          return number + left.glide() + left.error();
        });
  }

  /** Moves the target and leaves the picture where it is. Returns the distance. */
  private double retarget(JsonNode value, boolean isError) {
    double now = loop.millis();
    Map<String, Track> next = new HashMap<>();
    Map<Blender.Mode, Double> distances = new EnumMap<>(Blender.Mode.class);
    blender.map(
        value,
        (number, path, mode) -> {
          Track left = leftOf(path, number, now);
          double back = blender.difference(number, left.target(), mode);
          next.put(
              path,
              isError
                  ? new Track(number, left.glide(), left.error() + back)
                  : new Track(number, left.glide() + back, left.error()));
          distances.merge(mode, Math.abs(back), Math::max);
          return number;
        });
    if (isError && distances.values().stream().anyMatch(distance -> distance > 0)) {
      settledAt = now + SETTLE;
    }
    tracks = next;
    target = value;
    changedAt = now;
    return distances.getOrDefault(Blender.Mode.LINEAR, 0.0);
  }

  /** A track, with what is left of its offsets since the last change. */
  private Track leftOf(String path, double number, double now) {
    Track track = tracks.getOrDefault(path, Track.still(number));
    return new Track(
        track.target(),
        now < glideEnds ? track.glide() * (glideEnds - now) / (glideEnds - changedAt) : 0,
        now < settledAt ? track.error() * Math.exp((changedAt - now) / FADE) : 0);
  }

  private void jumpIf(boolean isFar) {
    if (isFar) {
      tracks.replaceAll((path, track) -> Track.still(track.target()));
    }
  }
}
