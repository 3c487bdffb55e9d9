package dev.tactus.redis;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Numbers that a node keeps in its data_dir. The file is mapped, so a change costs no system call
 * and still outlives a killed process. Its owner guards it against other threads.
 */
final class MappedFile implements AutoCloseable {
  final LongBuffer numbers;
  private final @Nullable FileChannel channel;

  private MappedFile(LongBuffer numbers, @Nullable FileChannel channel) {
    this.numbers = numbers;
    this.channel = channel;
  }

  /**
   * A new file has zeros. A command such as {@code store export} may run beside the node, or with
   * no data_dir, and its changes then stay in memory.
   */
  static MappedFile open(Path file, int count) throws IOException {
    if (!Files.isDirectory(requireNonNull(file.getParent()))) {
      return new MappedFile(LongBuffer.allocate(count), null);
    }
    int bytes = count * Long.BYTES;
    FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
    try {
      // The zeros are written out, since filling a hole in the file would fail on a full disk.
      for (long size = channel.size(); size < bytes; size = channel.size()) {
        channel.write(ByteBuffer.allocate(bytes - (int) size), size);
      }
      MapMode mode = channel.tryLock() == null ? MapMode.PRIVATE : MapMode.READ_WRITE;
      return new MappedFile(channel.map(mode, 0, bytes).asLongBuffer(), channel);
    } catch (IOException failure) {
      channel.close();
      throw new IOException(file + " can't be written: " + failure.getMessage(), failure);
    }
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
