package dev.tactus.spi.store;

/**
 * Names a group. Atomic writes and idempotency keys stay inside one.
 *
 * @param name a player's id, a group's name or a leaderboard's
 */
public record GroupId(String namespace, Scope scope, String name) {
  /** What a group belongs to. */
  public enum Scope {
    /** One player. */
    PLAYER,
    /** Whatever the game has named, such as a guild. */
    NAMED,
    /** A leaderboard. */
    LEADERBOARD
  }
}
