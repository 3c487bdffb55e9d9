package dev.tactus.core.lobby;

import dev.tactus.core.value.Entropy;

/** A private room's code is its id and a secret, so it finds the room wherever an id does. */
public final class RoomCodes {
  private static final int SECRET_BYTES = 10;

  private RoomCodes() {}

  static String make(long gameId, Entropy entropy) {
    return Long.toUnsignedString(gameId) + "-" + entropy.hex(SECRET_BYTES);
  }

  /** The id that a code claims. It proves nothing, and may be no room's. */
  public static String roomOf(String code) {
    return code.split("-", 2)[0];
  }
}
