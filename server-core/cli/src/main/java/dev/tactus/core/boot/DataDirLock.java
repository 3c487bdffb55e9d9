package dev.tactus.core.boot;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Keeps a second node off a {@code data_dir}. The OS lets go of it when the process ends. */
public final class DataDirLock {
  private DataDirLock() {}

  public static Closeable acquire(Path dataDir) throws IOException {
    FileChannel file;
    try {
      file =
          FileChannel.open(
              createPrivately(dataDir).resolve("lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE);
    } catch (IOException unwritable) {
      throw new IOException(
          "can't write to the data_dir " + dataDir + ": " + unwritable, unwritable);
    }
    if (file.tryLock() == null) {
      file.close();
      throw new IOException("another node is using the data_dir " + dataDir);
    }
    return file;
  }

  /** Records hold hidden hands and seeds. A folder that is already there keeps its permissions. */
  private static Path createPrivately(Path dataDir) throws IOException {
    if (!Files.isDirectory(dataDir)) {
      Files.createDirectories(dataDir);
      if (dataDir.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(dataDir, PosixFilePermissions.fromString("rwx------"));
      }
    }
    return dataDir;
  }
}
