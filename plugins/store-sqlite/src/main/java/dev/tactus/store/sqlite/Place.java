package dev.tactus.store.sqlite;

import java.sql.ResultSet;
import java.sql.SQLException;

/** A point in a board's order, which is by negated score and then by player. */
record Place(long board, long negated, String player) {
  /** Before every score. */
  static Place start(long board) {
    return new Place(board, Long.MIN_VALUE, "");
  }

  /** Reads a row that begins with {@code board, negated, player}. */
  static Place read(ResultSet row) throws SQLException {
    return new Place(row.getLong(1), row.getLong(2), row.getString(3));
  }

  long score() {
    return -negated;
  }
}
