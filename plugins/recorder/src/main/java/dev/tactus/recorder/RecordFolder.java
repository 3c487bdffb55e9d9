package dev.tactus.recorder;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One folder of records: what its files are called, and how they move and reach the disk. */
final class RecordFolder {
  private static final Pattern RUNNING = Pattern.compile("tmp_(0|[1-9][0-9]{0,19})_tmp");
  private static final String FINISHED = ".rec";

  private final Path root;
  private final boolean syncs;
  private final InstantSource clock;
  private final AtomicBoolean hasChanged = new AtomicBoolean();
  private final Object syncing = new Object();
  private BiConsumer<Path, Path> onMove = (from, to) -> {};
  private Instant lastFinish = Instant.EPOCH;

  RecordFolder(Path root, boolean syncs, InstantSource clock) {
    this.root = root;
    this.syncs = syncs;
    this.clock = clock;
  }

  void create() throws IOException {
    create(root);
    if (!Files.isWritable(root)) {
      throw new AccessDeniedException(root.toString(), null, "it is read-only");
    }
  }

  private void create(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
      syncEntries(folder.resolve(".."));
    }
  }

  Path root() {
    return root;
  }

  boolean syncs() {
    return syncs;
  }

  Path running(long gameId) {
    return root.resolve("tmp_" + Long.toUnsignedString(gameId) + "_tmp");
  }

  List<Long> runningIds() throws IOException {
    List<Long> ids = new ArrayList<>();
    for (Path file : list(root, name -> name.startsWith("tmp_"))) {
      Matcher name = RUNNING.matcher(file.getFileName().toString());
      if (name.matches() && new BigInteger(name.group(1)).bitLength() <= Long.SIZE) {
        ids.add(Long.parseUnsignedLong(name.group(1)));
      }
    }
    ids.sort(Long::compareUnsigned);
    return ids;
  }

  List<Path> finished() throws IOException {
    return list(root, name -> name.endsWith(FINISHED));
  }

  List<Path> damaged() throws IOException {
    return list(root.resolve("damaged"), name -> true);
  }

  static List<Path> list(Path folder, Predicate<String> byName) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> byName.test(file.getFileName().toString())).toList();
    } catch (NoSuchFileException none) {
      return List.of();
    } catch (UncheckedIOException failure) {
      throw new IOException("Can't list " + folder, failure);
    }
  }

  /** Syncs a running record and gives it its name. The name is durable after {@link #sync()}. */
  Path finish(long gameId, String text) throws IOException {
    Path file = running(gameId);
    Files.setLastModifiedTime(file, nextFinishTime());
    sync(file);
    String id = Long.toUnsignedString(gameId);
    String name = text.isBlank() ? id : RecordNames.safe(text);
    try {
      return moveToFreeName(file, root, name, "-" + id, FINISHED);
    } catch (InvalidPathException unspellable) {
      // In the C locale, which many containers use, Java's file names can only be ASCII.
      return moveToFreeName(file, root, RecordNames.ascii(name), "-" + id, FINISHED);
    }
  }

  /** No two are equal, so that files' times tell the order in which they were finished. */
  private synchronized FileTime nextFinishTime() {
    Instant now = clock.instant();
    Instant earliest = lastFinish.plusMillis(1);
    lastFinish = now.isAfter(earliest) ? now : earliest;
    return FileTime.from(lastFinish);
  }

  Path setAside(long gameId) throws IOException {
    Path damaged = root.resolve("damaged");
    create(damaged);
    Path file = running(gameId);
    Path kept = moveToFreeName(file, damaged, file.getFileName().toString(), "", "");
    syncEntries(damaged);
    sync();
    return kept;
  }

  /** Synchronized, because it first finds a free name and then renames. */
  private synchronized Path moveToFreeName(
      Path file, Path folder, String name, String suffix, String extension) throws IOException {
    Path target = folder.resolve(name + extension);
    for (int count = 1; Files.exists(target, LinkOption.NOFOLLOW_LINKS); count++) {
      target = folder.resolve(name + suffix + (count == 1 ? "" : "-" + count) + extension);
    }
    Files.move(file, target);
    onMove.accept(file, target);
    changed();
    return target;
  }

  /**
   * Tells a backup of each record that moves. The listener is called with this folder's lock held.
   */
  synchronized void tellMoves(BiConsumer<Path, Path> listener) {
    onMove = listener;
  }

  /** Notes that a file was made, renamed or removed. */
  void changed() {
    hasChanged.set(true);
  }

  /** Makes the files' names durable, if any has changed. */
  void sync() throws IOException {
    // A caller that finds nothing to do still waits for a sync that is under way.
    synchronized (syncing) {
      if (hasChanged.getAndSet(false)) {
        try {
          syncEntries(root);
        } catch (IOException failure) {
          changed();
          throw failure;
        }
      }
    }
  }

  /** Uses a descriptor of its own, so that the writer may go on using and closing its files. */
  void sync(Path file) throws IOException {
    if (syncs) {
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        channel.force(false);
      }
    }
  }

  private void syncEntries(Path folder) throws IOException {
    // Windows can't open a folder.
    if (syncs && folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }
}
