package dev.tactus.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.TactusException;
import dev.tactus.core.value.Json;

/** The store's limits. Names often come from players, so passing one is a 400 and not a bug. */
final class Bounds {
  private static final int NAME_LENGTH = 512;
  private static final int COUNT = 1000;
  private static final int VALUE_BYTES = 1 << 20;

  private Bounds() {}

  static String name(String what, String name) {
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
      throw new TactusException(400, "store_limit", otherwise);
    }
  }
}
