package dev.tactus.core.ownership;

import dev.tactus.api.Player;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.spi.cluster.OwnerTable;

/** Names the keys of the owner table. */
public final class Keys {
  /** A room's key, which stands for the room's id and code. */
  public static final String ROOM = "room:";

  /** A plugin's {@code atBoot} services. */
  public static final String BOOT = "boot:";

  public static final String SERVICE = "service:";

  /** A player's session, which their gate owns. Rooms and nodes subscribe to it. */
  public static final String PLAYER = "player:";

  private Keys() {}

  public static String match(long gameId) {
    return OwnerTable.MATCH + Long.toUnsignedString(gameId);
  }

  public static long gameIdOf(String matchKey) {
    return Long.parseUnsignedLong(matchKey.substring(OwnerTable.MATCH.length()));
  }

  public static String room(String kind, String key) {
    return ROOM + kind + ":" + key;
  }

  public static String valueOf(RoomKeys.Named room) {
    return room.id() + " " + room.code();
  }

  public static RoomKeys.Named roomOf(OwnerTable.Owner ofRoomKey) {
    String[] parts = ofRoomKey.value().split(" ", 2);
    return new RoomKeys.Named(parts[0], parts[1]);
  }

  /** A type's name has no '/' after its plugin's id, so no two pairs give the same key. */
  public static String service(String type, String key) {
    return SERVICE + type + "/" + key;
  }

  public static String player(Player player) {
    return PLAYER + player.id();
  }
}
