package dev.tactus.simulation.game;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A room's state. It has the match's whole history, so any two states show whether one has undone
 * the other.
 *
 * @param inputs by player, how many numbered inputs have been applied
 * @param ticksSeen the sum of the ticks that those inputs have seen by a rewind
 * @param checksum covers the other fields, and shows a patch that was applied to the wrong state
 */
public record Board(
    String name,
    int build,
    long ticks,
    List<String> entries,
    Map<String, Long> inputs,
    long ticksSeen,
    int checksum) {
  /** One entry, as a reliable push. */
  public record Entry(int index, String text) {}

  static Board of(
      String name,
      int build,
      long ticks,
      List<String> entries,
      Map<String, Long> inputs,
      long ticksSeen) {
    return new Board(
        name,
        build,
        ticks,
        List.copyOf(entries),
        new TreeMap<>(inputs),
        ticksSeen,
        Objects.hash(name, build, ticks, entries, inputs, ticksSeen));
  }

  public boolean isWhole() {
    return equals(of(name, build, ticks, entries, inputs, ticksSeen));
  }
}
