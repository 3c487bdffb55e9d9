package dev.tactus.store.sqlite;

import java.sql.SQLException;

/**
 * Finds a rank without counting every better score, as an index alone would have to. A board is
 * divided into blocks that store their sizes, so a rank is the sum of the earlier blocks plus a
 * count inside one.
 */
final class Ranks {
  private static final int LARGEST_BLOCK = 1024;
  private static final int SMALLEST_BLOCK = LARGEST_BLOCK / 8;

  private record Block(Place start, long size) {}

  private final Sql sql;

  Ranks(Sql sql) {
    this.sql = sql;
  }

  /** Gives a new board its first block, which it never loses. */
  void begin(long board) throws SQLException {
    save(Place.start(board), 0);
  }

  /** The rank, from 1, of the score at this place. */
  long of(Place place) throws SQLException {
    Place start = blockOf(place).start();
    long ahead =
        sql.number(
            "SELECT total(size) FROM blocks WHERE board = ? AND (negated, player) < (?, ?)", start);
    long inside =
        sql.number(
            """
            SELECT count(*) FROM scores
            WHERE board = ? AND (negated, player) >= (?, ?) AND (negated, player) <= (?, ?)""",
            start,
            place.negated(),
            place.player());
    return ahead + inside;
  }

  /** Takes note of a score that has just been inserted. */
  void added(Place place) throws SQLException {
    grow(blockOf(place), 1);
  }

  /** Takes note of a score that has just been deleted. */
  void removed(Place place) throws SQLException {
    Block block = blockOf(place);
    long size = block.size() - 1;
    if (size >= SMALLEST_BLOCK || block.start().equals(Place.start(place.board()))) {
      save(block.start(), size);
    } else {
      sql.update("DELETE FROM blocks WHERE (board, negated, player) = (?, ?, ?)", block.start());
      grow(blockOf(place), size);
    }
  }

  private void grow(Block block, long by) throws SQLException {
    long size = block.size() + by;
    if (size <= LARGEST_BLOCK) {
      save(block.start(), size);
      return;
    }
    long half = size / 2;
    Place middle =
        sql.first(
                Place::read,
                """
                SELECT board, negated, player FROM scores
                WHERE board = ? AND (negated, player) >= (?, ?)
                ORDER BY negated, player LIMIT 1 OFFSET ?""",
                block.start(),
                half)
            .orElseThrow();
    save(block.start(), half);
    save(middle, size - half);
  }

  private Block blockOf(Place place) throws SQLException {
    return sql.first(
            row -> new Block(Place.read(row), row.getLong(4)),
            """
            SELECT board, negated, player, size FROM blocks
            WHERE board = ? AND (negated, player) <= (?, ?)
            ORDER BY negated DESC, player DESC LIMIT 1""",
            place)
        .orElseThrow();
  }

  private void save(Place start, long size) throws SQLException {
    sql.update("REPLACE INTO blocks VALUES (?, ?, ?, ?)", start, size);
  }
}
