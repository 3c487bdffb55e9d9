package dev.tactus.store.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.jdbc4.JDBC4Connection;

/** Opens the file, or makes it, or says why it can't. */
final class StoreFile {
  static final String NAME = "store.db";
  static final int PAGE_BYTES = 4096;
  private static final int VERSION = 1;
  private static final int APPLICATION_ID = 0x54616374; // "Tact"
  private static final String DAMAGED = " is damaged; restore it from a backup: ";
  private static final String UNPACK_TO = "org.sqlite.tmpdir";

  private StoreFile() {}

  static Sql open(Path file, boolean sync) throws IOException {
    Path folder = requireNonNull(file.getParent());
    for (Path path : List.of(folder, file)) {
      if (Files.exists(path) && !Files.isWritable(path)) {
        throw new IOException("The store can't write to " + path + ": it is read-only.");
      }
    }
    loadLibrary(folder.resolve("native"));
    try {
      Path log = folder.resolve(NAME + "-wal");
      boolean hasLog = log.toFile().length() > 0;
      requireWhole(file, hasLog);
      if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
        create(file, sync);
      } else if (hasLog) {
        requireWholeLog(log);
        // Checked read-only first, because closing a writable connection merges a leftover log into
        // the file.
        try (Sql reader = connect(file, true)) {
          checkedVersion(reader, file);
        }
      }
      return prepare(connect(file, false), file, sync);
    } catch (SQLException failure) {
      throw new IOException(describe(file, failure), failure);
    }
  }

  /**
   * Detects damage that SQLite would hide: it treats an empty file as new, drops its log, and pads
   * a cut page.
   */
  private static void requireWhole(Path file, boolean hasLog) throws IOException {
    long size = file.toFile().length();
    if (size == 0 && (hasLog || Files.exists(file))) {
      throw new IOException(
          "The store's file "
              + file
              + DAMAGED
              + "it has lost all its data."
              + " To begin with an empty store, delete "
              + NAME
              + "*.");
    }
    // A checkpoint that met a full disk may leave part of a page, which the log then mends.
    if (size % PAGE_BYTES != 0 && !hasLog) {
      throw new IOException("The store's file " + file + DAMAGED + "it ends within a page.");
    }
  }

  private static void requireWholeLog(Path log) throws IOException {
    OptionalLong damage = WriteAheadLog.damageIn(log);
    if (damage.isPresent()) {
      throw new IOException(
          "The store's log %s is damaged at byte %d, before writes that were acknowledged. Restore a backup, or cut the log to that length to go on without them."
              .formatted(log, damage.getAsLong()));
    }
  }

  /**
   * Builds the file under another name and then renames it, so that an empty store file always
   * means damage.
   */
  private static void create(Path file, boolean sync) throws IOException, SQLException {
    Path draft = file.resolveSibling(NAME + ".new");
    delete(draft);
    createPrivately(draft);
    try (Sql sql = prepare(connect(draft, false), draft, sync)) {
      sql.script("PRAGMA wal_checkpoint(TRUNCATE)"); // Closing does so too, but tells no failure.
    }
    Files.move(draft, file);
  }

  static void delete(Path database) throws IOException {
    for (String suffix : List.of("", "-journal", "-wal", "-shm")) {
      Files.deleteIfExists(database.resolveSibling(database.getFileName() + suffix));
    }
  }

  /** A failure, for the operator. */
  static String describe(Path file, SQLException failure) {
    boolean damaged =
        failure.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
            || failure.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code;
    String trouble = damaged ? DAMAGED : " can't be used: ";
    return "The store's file " + file + trouble + failure.getMessage();
  }

  /** It will hold password hashes. SQLite gives its log the same permissions. */
  static void createPrivately(Path file) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
  }

  private static Sql prepare(Sql sql, Path file, boolean sync) throws SQLException, IOException {
    try {
      boolean isNew = checkedVersion(sql, file) == 0;
      sql.script(sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = OFF");
      sql.script(resource("pragmas.sql"));
      if (isNew) {
        sql.update("BEGIN");
        sql.script(resource("schema.sql"));
        sql.script("PRAGMA application_id = " + APPLICATION_ID);
        sql.script("PRAGMA user_version = " + VERSION);
        sql.update("COMMIT");
      }
      return sql;
    } catch (SQLException | IOException failure) {
      sql.close();
      throw failure;
    }
  }

  /** The schema's version, which is 0 for an empty file. */
  private static long checkedVersion(Sql sql, Path file) throws SQLException, IOException {
    long version = sql.number("PRAGMA user_version");
    if (version > VERSION) {
      throw new IOException(
          "The store's file %s has schema version %d, and this build knows only up to %d."
                  .formatted(file, version, VERSION)
              + " Run a newer Tactus; the file was not changed.");
    }
    if (sql.number("PRAGMA application_id") != APPLICATION_ID
        && (version != 0 || sql.number("SELECT count(*) FROM sqlite_schema") > 0)) {
      throw new IOException("The store's file " + file + " is another program's database.");
    }
    return version;
  }

  /**
   * Avoids the driver's class, which would register itself with the JVM and keep the plugin loaded.
   */
  static Sql connect(Path file, boolean readOnly) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(readOnly);
    config.setGetGeneratedKeys(false);
    String uri = file.toUri().toString();
    return new Sql(new JDBC4Connection("jdbc:sqlite:" + uri, uri, config.toProperties()));
  }

  /**
   * The driver unpacks its library under a new name in each process, and a killed one leaves it
   * behind. In a folder of our own, the next start can clear it away.
   */
  private static synchronized void loadLibrary(Path folder) throws IOException {
    Files.createDirectories(folder);
    Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0])).forEach(File::delete);
    boolean ours = System.getProperties().putIfAbsent(UNPACK_TO, folder.toString()) == null;
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception failure) {
      throw new IOException(
          "SQLite's library can't be unpacked into %s, or can't run there. The disk may be full, or noexec (-D%s names another folder): %s"
              .formatted(System.getProperty(UNPACK_TO), UNPACK_TO, failure.getMessage()),
          failure);
    } finally {
      if (ours) {
        System.clearProperty(UNPACK_TO);
      }
    }
  }

  private static String resource(String name) throws IOException {
    try (InputStream text = requireNonNull(StoreFile.class.getResourceAsStream(name), name)) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }
}
