package dev.tactus.lua;

import com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into frames, each of which follows its length in two big-endian bytes. */
final class Be16Splitter {
  private static final int HEAD = 2;

  private ByteString rest = ByteString.EMPTY;

  void add(ByteString more) {
    rest = rest.concat(more);
  }

  /** The next frame, if all of it has come. */
  @Nullable ByteString next() {
    if (rest.size() < HEAD) {
      return null;
    }
    int end = HEAD + (Byte.toUnsignedInt(rest.byteAt(0)) << 8 | Byte.toUnsignedInt(rest.byteAt(1)));
    if (rest.size() < end) {
      return null;
    }
    ByteString frame = rest.substring(HEAD, end);
    rest = rest.substring(end);
    return frame;
  }
}
