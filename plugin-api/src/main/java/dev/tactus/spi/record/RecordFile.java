package dev.tactus.spi.record;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a record file as long as it was when opened, holding one frame at a time. */
public final class RecordFile implements Frames {
  private final FileChannel file;
  private final InputStream input;
  private final long size;
  private long position;

  /** Opens the file. */
  public RecordFile(Path path) throws IOException {
    this.file = FileChannel.open(path);
    this.input = new BufferedInputStream(Channels.newInputStream(file));
    this.size = file.size();
  }

  @Override
  public @Nullable Frame next() throws IOException {
    if (position == size) {
      return null;
    }
    long left = size - position - Frame.HEAD_BYTES;
    if (left < 0) {
      throw new DamagedRecordException(position, "the file ends inside a head", true);
    }
    byte[] headBytes = read(Frame.HEAD_BYTES);
    RecordProto.RecordHead head = parse(headBytes);
    if (head == null) {
      // After a power cut, a file may have its length but not its last blocks.
      boolean isBlank = headBytes[Frame.HEAD_BYTES - 1] == 0 && restIsZeros();
      throw new DamagedRecordException(position, "this is not a frame's head", isBlank);
    }
    long length = Integer.toUnsignedLong(head.getLen());
    if (length > left) {
      String cause = "a frame of " + length + " bytes runs past the end";
      throw new DamagedRecordException(position, cause, !restHasHead());
    }
    if (length > Frame.MAX_BYTES) {
      throw new DamagedRecordException(position, "a frame has over 64 MiB", false);
    }
    ByteString data = UnsafeByteOperations.unsafeWrap(read((int) length));
    position += Frame.HEAD_BYTES + length;
    return new Frame(head.getCmd(), head.getTimeOffect(), data);
  }

  private byte[] read(int length) throws IOException {
    byte[] bytes = new byte[length];
    if (input.readNBytes(bytes, 0, length) < length) {
      throw new DamagedRecordException(position, "the file was cut while it was read", true);
    }
    return bytes;
  }

  private static RecordProto.@Nullable RecordHead parse(byte[] head) {
    try {
      return RecordProto.RecordHead.parseFrom(head);
    } catch (InvalidProtocolBufferException notOne) {
      return null;
    }
  }

  private boolean restIsZeros() throws IOException {
    int next = input.read();
    while (next == 0) {
      next = input.read();
    }
    return next < 0;
  }

  /** Tells a damaged length from a torn write, which no further frame of Tactus's would follow. */
  private boolean restHasHead() throws IOException {
    long window = 0;
    for (int next = input.read(); next >= 0; next = input.read()) {
      window = window << Byte.SIZE | next;
      boolean hasTags = (byte) (window >>> 40) == 0x0D && next == 0x15;
      if (hasTags && Frame.isReserved(Integer.reverseBytes((int) (window >>> Byte.SIZE)))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
