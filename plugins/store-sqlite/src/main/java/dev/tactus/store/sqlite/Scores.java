package dev.tactus.store.sqlite;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.spi.store.GroupId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The leaderboards. */
final class Scores {
  record Owned(String namespace, String name, long score) {}

  private static final long LIMIT = 1L << 53;

  private final Sql sql;
  private final Ranks ranks;

  Scores(Sql sql) {
    this.sql = sql;
    this.ranks = new Ranks(sql);
  }

  long submit(GroupId board, Player player, long score) throws SQLException {
    Optional<Place> old = find(board, player);
    if (old.isPresent() && old.get().score() >= score) {
      return old.get().score();
    }
    return set(board, player, old, score);
  }

  long add(GroupId board, Player player, long points) throws SQLException {
    Optional<Place> old = find(board, player);
    // A sum that wraps around is far past the limit too.
    return set(board, player, old, old.map(Place::score).orElse(0L) + points);
  }

  void put(GroupId board, Player player, long score) throws SQLException {
    set(board, player, find(board, player), score);
  }

  private long set(GroupId board, Player player, Optional<Place> old, long score)
      throws SQLException {
    if (score < -LIMIT || score > LIMIT) {
      throw new TactusException(409, "overflow", "A score stays within 2^53 of zero.");
    }
    if (old.isPresent()) {
      remove(old.get());
    }
    Place place = new Place(old.isPresent() ? old.get().board() : make(board), -score, player.id());
    sql.update("INSERT INTO scores (board, negated, player) VALUES (?, ?, ?)", place);
    ranks.added(place);
    return score;
  }

  private void remove(Place place) throws SQLException {
    sql.update("DELETE FROM scores WHERE (player, board) = (?, ?)", place.player(), place.board());
    ranks.removed(place);
  }

  List<Standing> top(GroupId board, int count) throws SQLException {
    Optional<Long> id = idOf(board);
    return id.isEmpty() ? List.of() : standings(from(Place.start(id.get()), count), 1);
  }

  List<Standing> around(GroupId board, Player player, int reach) throws SQLException {
    Place own = find(board, player).orElse(null);
    if (own == null) {
      return List.of();
    }
    List<Place> places =
        sql.list(
            Place::read,
            """
            SELECT board, negated, player FROM scores
            WHERE board = ? AND (negated, player) < (?, ?)
            ORDER BY negated DESC, player DESC LIMIT ?""",
            own,
            reach);
    long firstRank = ranks.of(own) - places.size();
    Collections.reverse(places);
    places.addAll(from(own, reach + 1L));
    return standings(places, firstRank);
  }

  private List<Place> from(Place first, long count) throws SQLException {
    return sql.list(
        Place::read,
        """
        SELECT board, negated, player FROM scores
        WHERE board = ? AND (negated, player) >= (?, ?)
        ORDER BY negated, player LIMIT ?""",
        first,
        count);
  }

  private static List<Standing> standings(List<Place> places, long firstRank) {
    List<Standing> standings = new ArrayList<>();
    for (Place place : places) {
      standings.add(
          new Standing(firstRank + standings.size(), new Player(place.player()), place.score()));
    }
    return standings;
  }

  List<Owned> of(Player player) throws SQLException {
    return sql.list(
        row -> new Owned(row.getString(1), row.getString(2), row.getLong(3)),
        "SELECT namespace, name, -negated FROM scores JOIN boards ON id = board WHERE player = ?",
        player.id());
  }

  void erase(Player player) throws SQLException {
    String query = "SELECT board, negated, player FROM scores WHERE player = ?";
    for (Place place : sql.list(Place::read, query, player.id())) {
      remove(place);
    }
  }

  private Optional<Place> find(GroupId board, Player player) throws SQLException {
    return sql.first(
        Place::read,
        """
        SELECT board, negated, player FROM boards JOIN scores ON id = board
        WHERE (namespace, name, player) = (?, ?, ?)""",
        board.namespace(),
        board.name(),
        player.id());
  }

  private Optional<Long> idOf(GroupId board) throws SQLException {
    return sql.first(
        row -> row.getLong(1),
        "SELECT id FROM boards WHERE (namespace, name) = (?, ?)",
        board.namespace(),
        board.name());
  }

  /** The id of this board, which is made if it is new. */
  private long make(GroupId board) throws SQLException {
    Optional<Long> known = idOf(board);
    if (known.isPresent()) {
      return known.get();
    }
    long id =
        sql.number(
            "INSERT INTO boards (namespace, name) VALUES (?, ?) RETURNING id",
            board.namespace(),
            board.name());
    ranks.begin(id);
    return id;
  }
}
