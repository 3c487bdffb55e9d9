package dev.tactus.simulation.game;

import java.util.List;
import java.util.Objects;

/**
 * A room's state. It has the match's whole history, so any two states show whether one has undone
 * the other.
 *
 * @param checksum covers the other fields, and shows a patch that was applied to the wrong state
 */
public record Board(String name, int build, long ticks, List<String> entries, int checksum) {
  /** One entry, as a reliable push. */
  public record Entry(int index, String text) {}

  static Board of(String name, int build, long ticks, List<String> entries) {
    return new Board(
        name, build, ticks, List.copyOf(entries), Objects.hash(name, build, ticks, entries));
  }

  public boolean isWhole() {
    return equals(of(name, build, ticks, entries));
  }
}
