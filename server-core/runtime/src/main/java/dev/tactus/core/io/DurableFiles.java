package dev.tactus.core.io;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Atomic file writes: after a crash, the file has either its old content or its new one. */
public final class DurableFiles {
  private DurableFiles() {}

  /** The disk is full, read-only or failing. The message is for the operator. */
  public static final class Unwritable extends IOException {
    private static final long serialVersionUID = 1;

    private Unwritable(Path file, IOException cause) {
      super("can't write " + file + ": " + cause, cause);
    }
  }

  public static void replace(Path file, byte[] content) throws Unwritable {
    Path partial = file.resolveSibling(file.getFileName() + ".part");
    try {
      Files.createDirectories(file.getParent());
      try (FileChannel channel =
          FileChannel.open(
              partial,
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE,
              StandardOpenOption.TRUNCATE_EXISTING)) {
        Channels.newOutputStream(channel).write(content);
        channel.force(true);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      partial.toFile().delete(); // It may be using the disk's last free space.
      throw new Unwritable(file, failure);
    }
  }
}
