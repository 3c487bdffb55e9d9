package dev.tactus.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.value.Json;
import dev.tactus.spi.store.Change;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store's limits. Names often come from players, so exceeding one is a 400, not a bug. */
final class StoreLimits {
  private static final int NAME_LENGTH = 512;
  private static final int COUNT = 1000;
  private static final int VALUE_BYTES = 1 << 20;

  private static final int WRITE_CHARACTERS = 8 << 20;

  private StoreLimits() {}

  static Player player(Player player) {
    name("A player's id", player.id());
    return player;
  }

  /** Rejects a negative revision, which a backend would treat as no condition at all. */
  static long revision(long revision) {
    require(revision >= 0, "A revision is 0 or more.");
    return revision;
  }

  /** Checks the total size while collecting, so that changes past the limit are never encoded. */
  static List<Change> together(Stream<Change> changes) {
    List<Change> taken = new ArrayList<>();
    long characters = 0;
    for (Iterator<Change> rest = changes.iterator(); rest.hasNext(); ) {
      Change change = rest.next();
      characters += change.operand().length();
      require(
          characters <= WRITE_CHARACTERS,
          "The values of one write have at most " + WRITE_CHARACTERS + " characters.");
      taken.add(change);
    }
    return List.copyOf(taken);
  }

  /** {@code name} is null if it came from a field that a client left out. */
  static String name(String what, @Nullable String name) {
    if (name == null) {
      throw refusal(what + " is missing.");
    }
    require(
        !name.isEmpty() && name.length() <= NAME_LENGTH, what + " has from 1 to 512 characters.");
    require(UTF_8.newEncoder().canEncode(name), what + " must be whole Unicode.");
    return name;
  }

  static int count(String what, int count) {
    require(count >= 0 && count <= COUNT, what + " is from 0 to " + COUNT + ".");
    return count;
  }

  static String value(Json json) {
    require(
        json.json().length <= VALUE_BYTES, "A stored value has at most " + VALUE_BYTES + " bytes.");
    return json.toString();
  }

  static long score(long score) {
    require(score >= -(1L << 53) && score <= 1L << 53, "A score is within 2^53 of zero.");
    return score;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw refusal(otherwise);
    }
  }

  private static TactusException refusal(String why) {
    return new TactusException(400, "store_limit", why);
  }
}
