package dev.tactus.store.sqlite;

import dev.tactus.api.Player;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.function.Consumer;

/** Reads and writes the whole store as rows. */
final class Transfer {
  private final Sql sql;
  private final Receipts receipts;
  private final Scores scores;
  private final InstantSource clock;

  Transfer(Sql sql, Receipts receipts, Scores scores, InstantSource clock) {
    this.sql = sql;
    this.receipts = receipts;
    this.scores = scores;
    this.clock = clock;
  }

  void dump(Consumer<Row> sink) throws SQLException {
    sink.accept(new Row.LastRevision(sql.number("SELECT last FROM revisions")));
    sql.each(
        row ->
            new Row.Value(
                group(row),
                new Entry(row.getString(4), row.getString(5), row.getLong(6)),
                row.getLong(7)),
        sink,
        "SELECT namespace, scope, name, key, json, revision, expires FROM entries WHERE expires > ?",
        clock.millis());
    sql.each(
        row -> new Row.Score(group(row), row.getString(4), row.getLong(5)),
        sink,
        "SELECT namespace, 'LEADERBOARD', name, player, -negated FROM scores JOIN boards ON id = board");
    sql.each(
        this::receipt,
        sink,
        "SELECT namespace, scope, name, key, result, expires FROM receipts WHERE expires > ?",
        clock.millis());
  }

  private Row receipt(ResultSet row) throws SQLException {
    GroupId group = group(row);
    return group.scope() == GroupId.Scope.LEADERBOARD
        ? new Row.ScoreReceipt(
            group, row.getString(4), Long.parseLong(row.getString(5)), row.getLong(6))
        : new Row.Receipt(
            group, row.getString(4), receipts.decode(row.getString(5)), row.getLong(6));
  }

  private static GroupId group(ResultSet row) throws SQLException {
    return new GroupId(row.getString(1), GroupId.Scope.valueOf(row.getString(2)), row.getString(3));
  }

  void restore(Row row) throws SQLException {
    if (row instanceof Row.LastRevision last) {
      raiseRevision(last.revision());
    } else if (row instanceof Row.Value value) {
      Entry entry = value.entry();
      sql.update(
          "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
          value.group(),
          entry.key(),
          entry.revision(),
          value.expires(),
          entry.json());
      raiseRevision(entry.revision());
    } else if (row instanceof Row.Score score) {
      scores.put(score.board(), new Player(score.player()), score.score());
    } else if (row instanceof Row.Receipt receipt) {
      receipts.keep(
          receipt.group(), receipt.key(), receipts.encode(receipt.entries()), receipt.expires());
    } else if (row instanceof Row.ScoreReceipt receipt) {
      receipts.keep(
          receipt.board(), receipt.key(), Long.toString(receipt.sum()), receipt.expires());
    }
  }

  private void raiseRevision(long revision) throws SQLException {
    sql.update("UPDATE revisions SET last = max(last, ?)", revision);
  }
}
