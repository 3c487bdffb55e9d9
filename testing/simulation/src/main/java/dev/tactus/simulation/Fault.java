package dev.tactus.simulation;

/** What a seed can do to a cluster. */
enum Fault {
  KILL(true),
  /** The host goes silent, and boots again later. */
  POWER_CUT(true),
  FREEZE(true),
  STOP(true),
  REDIS_AWAY_FOR_ALL(true),
  REDIS_AWAY_FOR_ONE(true),
  /** Only the journal or only the store is away, for one node or for all. */
  ONE_PRIMARY_AWAY(true),
  /** A player's connection breaks, or their game restarts. */
  RECONNECT(true),
  DRAIN(false),
  ONE_WAY_CUT(false),
  TWO_WAY_CUT(false),
  /** A node is cut off from all the others. */
  ISOLATION(false),
  /** A link breaks, and can be dialled again at once. */
  RESET(false),
  /** A link breaks, and a firewall refuses the next. */
  FIREWALL(false),
  DELAY(false),
  CONGESTION(false),
  SLOW_REPLAYS(false),
  UNREADABLE_JOURNAL(false),
  MOVE(false),
  RELOAD(false);

  /** Whether it can keep a player from having a connection. */
  final boolean dropsPlayers;

  Fault(boolean dropsPlayers) {
    this.dropsPlayers = dropsPlayers;
  }
}
