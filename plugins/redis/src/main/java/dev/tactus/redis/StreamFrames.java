package dev.tactus.redis;

import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;

/** Reads one part's stream a page at a time, up to the size that it had when it was opened. */
final class StreamFrames implements Frames {
  private static final Script PAGE = Script.load("journal/page.lua");
  private static final int PAGE_FRAMES = 1024;

  /** A frame's number, and the size of all the frames before it. */
  record Offset(long number, long position) {
    static final Offset NONE = new Offset(0, 0);
  }

  private final UnifiedJedis client;
  private final String stream;
  private final long size;
  private final boolean isRunning;
  private final Offset skipTo;
  private ScriptCall.Reply page = new ScriptCall.Reply(List.of());
  private int index;
  private long number;
  private long position;

  /** After the first frame, it goes on at {@code skipTo} if that lies ahead. */
  StreamFrames(UnifiedJedis client, String stream, long size, boolean isRunning, Offset skipTo) {
    this.client = client;
    this.stream = stream;
    this.size = size;
    this.isRunning = isRunning;
    this.skipTo = skipTo;
  }

  @Override
  public @Nullable Frame next() throws IOException {
    if (position >= size) {
      return null;
    }
    if (index == page.size()) {
      readPage();
    }
    ScriptCall.Reply entry = page.list(index++);
    Frame frame =
        new Frame(
            (int) entry.number(1),
            (int) entry.number(2),
            UnsafeByteOperations.unsafeWrap(entry.bytes(3)));
    number = entry.number(0);
    position += frame.size();
    return frame;
  }

  private void readPage() throws IOException {
    boolean skips = position < skipTo.position();
    if (skips && position > 0) {
      number = skipTo.number() - 1;
      position = skipTo.position();
    }
    page =
        new ScriptCall(PAGE, stream)
            .with(number + 1, skips && position == 0 ? 1 : PAGE_FRAMES)
            .run(client);
    index = 0;
    if (page.size() == 0) {
      throw isRunning
          ? new DamagedRecordException(position, "Redis lacks the rest of " + stream, false)
          : new NoSuchFileException(stream, null, "it has been removed");
    }
  }

  /** The number of the frame that was read last. */
  long number() {
    return number;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void close() {}
}
