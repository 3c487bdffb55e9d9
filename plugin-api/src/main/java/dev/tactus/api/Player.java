package dev.tactus.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * Someone who has logged in. As data, and as a map's key, it is just its id.
 *
 * @param id never changes, whichever way the player logs in
 */
public record Player(@JsonValue String id) implements Comparable<Player> {
  /** The player with this id. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Player {
    requireNonNull(id, "id");
  }

  @Override
  public int compareTo(Player other) {
    return id.compareTo(other.id);
  }

  @Override
  public String toString() {
    return id;
  }
}
