package dev.tactus.store.sqlite;

import dev.tactus.spi.store.GroupId;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** The connection, with each statement prepared once. One thread at a time. */
final class Sql implements AutoCloseable {
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Runs statements that have no parameters. */
  void script(String text) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(text);
    }
  }

  /** Copies the database page by page, as the open transaction sees it. */
  void copyTo(Path file) throws SQLException {
    int code =
        connection
            .unwrap(SQLiteConnection.class)
            .getDatabase()
            .backup("main", file.toString(), null);
    if (code != SQLiteErrorCode.SQLITE_OK.code) {
      throw new SQLException(SQLiteErrorCode.getErrorCode(code).toString());
    }
  }

  /** Returns the number of rows changed. */
  int update(String text, Object... arguments) throws SQLException {
    return bind(text, arguments).executeUpdate();
  }

  <T> List<T> list(Row<T> row, String text, Object... arguments) throws SQLException {
    List<T> found = new ArrayList<>();
    each(row, found::add, text, arguments);
    return found;
  }

  <T> void each(Row<T> row, Consumer<T> sink, String text, Object... arguments)
      throws SQLException {
    try (ResultSet rows = bind(text, arguments).executeQuery()) {
      while (rows.next()) {
        sink.accept(row.read(rows));
      }
    }
  }

  <T> Optional<T> first(Row<T> row, String text, Object... arguments) throws SQLException {
    return list(row, text, arguments).stream().findFirst();
  }

  /** For a query that always gives one number. */
  long number(String text, Object... arguments) throws SQLException {
    return list(row -> row.getLong(1), text, arguments).get(0);
  }

  /** A {@link GroupId} or a {@link Place} fills three parameters, in the order of its fields. */
  private PreparedStatement bind(String text, Object... arguments) throws SQLException {
    PreparedStatement statement = prepared.get(text);
    if (statement == null) {
      statement = connection.prepareStatement(text);
      prepared.put(text, statement);
    }
    int index = 0;
    for (Object argument : arguments) {
      if (argument instanceof GroupId group) {
        statement.setString(++index, group.namespace());
        statement.setString(++index, group.scope().name());
        statement.setString(++index, group.name());
      } else if (argument instanceof Place place) {
        statement.setLong(++index, place.board());
        statement.setLong(++index, place.negated());
        statement.setString(++index, place.player());
      } else {
        statement.setObject(++index, argument);
      }
    }
    return statement;
  }

  /** Undoes the transaction, and drops the statements, since the driver closes one that fails. */
  void recover(Throwable failure) {
    List<AutoCloseable> steps = new ArrayList<>(prepared.values());
    steps.add(() -> script("ROLLBACK")); // It fails if SQLite has already rolled back.
    prepared.clear();
    for (AutoCloseable step : steps) {
      try {
        step.close();
      } catch (Exception also) {
        failure.addSuppressed(also);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
