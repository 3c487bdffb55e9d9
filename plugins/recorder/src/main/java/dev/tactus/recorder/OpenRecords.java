package dev.tactus.recorder;

import com.google.protobuf.ByteString;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Appends to a folder's running records, and keeps the most recently used ones open. */
final class OpenRecords {
  // The protobuf tags of RecordHead's three fixed32 fields.
  private static final byte CMD = 0x0D;
  private static final byte LENGTH = 0x15;
  private static final byte SECONDS = 0x1D;

  private static final class OpenFile {
    final FileChannel channel;
    long length;

    OpenFile(FileChannel channel, long length) {
      this.channel = channel;
      this.length = length;
    }
  }

  private final RecordFolder folder;
  private final int maxOpen;
  private final ThrottledLog trouble;
  private final Map<Long, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Long, DiskWork> owedRepairs = new HashMap<>();
  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect(128 * 1024).order(ByteOrder.LITTLE_ENDIAN);
  private boolean isClosed;

  OpenRecords(RecordFolder folder, int maxOpen, ThrottledLog trouble) {
    this.folder = folder;
    this.maxOpen = maxOpen;
    this.trouble = trouble;
  }

  /** Writes all of the frames or none, and returns the record's length before them. */
  synchronized long append(long gameId, List<Frame> frames, boolean isNew) throws IOException {
    OpenFile file = open.get(gameId);
    if (file == null || isNew) {
      file = open(gameId, isNew);
    }
    long before = file.length;
    try {
      write(file, frames);
    } catch (IOException failure) {
      takeBack(gameId, before, isNew);
      throw failure;
    }
    return before;
  }

  /** Undoes an append. */
  void takeBack(long gameId, long lengthBefore, boolean wasNew) {
    if (wasNew) {
      repair(gameId, () -> Files.deleteIfExists(folder.running(gameId)));
    } else {
      repair(gameId, () -> cut(gameId, lengthBefore));
    }
  }

  /**
   * Does the work now. If the disk refuses, it is retried before anything else is done to the
   * record.
   */
  void repair(long gameId, DiskWork work) {
    close(gameId);
    try {
      work.run();
    } catch (IOException failure) {
      synchronized (this) {
        owedRepairs.put(gameId, work);
      }
    }
  }

  /** Cuts a record that isn't open. */
  void cut(long gameId, long length) throws IOException {
    try (FileChannel file = FileChannel.open(folder.running(gameId), StandardOpenOption.WRITE)) {
      file.truncate(length);
    }
  }

  /** Leaves the record whole and closed, for others to read, cut or move. */
  synchronized void release(long gameId) throws IOException {
    if (isClosed) {
      throw new IOException("the recorder is closed");
    }
    close(gameId);
    DiskWork repair = owedRepairs.get(gameId);
    if (repair != null) {
      repair.run();
      owedRepairs.remove(gameId);
    }
  }

  synchronized void close() {
    isClosed = true;
    List.copyOf(open.keySet()).forEach(this::close);
  }

  private synchronized void close(long gameId) {
    OpenFile file = open.remove(gameId);
    try {
      if (file != null) {
        file.channel.close();
      }
    } catch (IOException failure) {
      trouble.report("Can't close " + folder.running(gameId) + ": " + failure);
    }
  }

  private OpenFile open(long gameId, boolean isNew) throws IOException {
    release(gameId);
    if (open.size() >= maxOpen) {
      close(open.keySet().iterator().next());
    }
    Path path = folder.running(gameId);
    OpenFile file;
    if (isNew) {
      file =
          new OpenFile(
              FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW), 0);
      folder.changed();
    } else {
      long length = Files.size(path);
      file = new OpenFile(FileChannel.open(path, StandardOpenOption.WRITE), length);
    }
    open.put(gameId, file);
    return file;
  }

  /** Allocates nothing, and makes one system call, for frames that fit the buffer. */
  private void write(OpenFile file, List<Frame> frames) throws IOException {
    buffer.clear();
    for (Frame frame : frames) {
      if (frame.data().size() > Frame.MAX_BYTES) {
        throw new IOException("a frame has over 64 MiB, and could not be read back");
      }
      if (buffer.remaining() < Frame.HEAD_BYTES) {
        flush(file);
      }
      ByteString data = frame.data();
      buffer.put(CMD).putInt(frame.cmd());
      buffer.put(LENGTH).putInt(data.size());
      buffer.put(SECONDS).putInt(frame.seconds());
      while (data.size() > buffer.remaining()) {
        int room = buffer.remaining();
        data.substring(0, room).copyTo(buffer);
        data = data.substring(room);
        flush(file);
      }
      data.copyTo(buffer);
    }
    flush(file);
  }

  private void flush(OpenFile file) throws IOException {
    buffer.flip();
    while (buffer.hasRemaining()) {
      file.length += file.channel.write(buffer, file.length);
    }
    buffer.clear();
  }
}
