package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Reads a state frame's bits and numbers, from the highest bit of each byte. */
final class BitReader {
  private static final int MAX_NUMBER_BITS = 53;
  private static final long MAX_NUMBER = (1L << MAX_NUMBER_BITS) - 1;

  private final byte[] frame;
  private long position;

  BitReader(byte[] frame) {
    this.frame = frame;
  }

  /** Refuses the frame unless the rule holds. */
  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  static long sum(long first, long second) {
    long sum = first + second;
    require(sum >= -MAX_NUMBER && sum <= MAX_NUMBER, "a sum is beyond 2^53 - 1");
    return sum;
  }

  boolean flag() {
    return bits(1) == 1;
  }

  /** Reads up to 31 bits. */
  int bits(int count) {
    return (int) longBits(count);
  }

  long longBits(int count) {
    requireLeft(count);
    long value = 0;
    for (int wanted = count; wanted > 0; ) {
      int unread = 8 - (int) (position & 7);
      int taken = Math.min(wanted, unread);
      value =
          (value << taken)
              | ((frame[(int) (position >> 3)] >> (unread - taken)) & ((1 << taken) - 1));
      position += taken;
      wanted -= taken;
    }
    return value;
  }

  long number() {
    int length = bits(4);
    if (length == 15) {
      length += bits(6);
    }
    require(length <= MAX_NUMBER_BITS, "a number has over 53 bits");
    return length == 0 ? 0 : (1L << (length - 1)) + longBits(length - 1);
  }

  long signed() {
    long size = number();
    return size != 0 && flag() ? -size : size;
  }

  /** Reads protobuf's varint, of up to 2^53 - 1. */
  long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int part = bits(8);
      value |= (long) (part & 0x7f) << shift;
      require(shift < MAX_NUMBER_BITS && value <= MAX_NUMBER, "a number has over 53 bits");
      if (part < 0x80) {
        return value;
      }
    }
  }

  String utf8(long length) {
    requireLeft(8 * length);
    byte[] bytes = new byte[(int) length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) bits(8);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException malformed) {
      throw new IllegalArgumentException("a text isn't UTF-8", malformed);
    }
  }

  void requireEnd() {
    require(left() < 8 && bits((int) left()) == 0, "the frame goes on after its end");
  }

  private void requireLeft(long count) {
    require(count <= left(), "the frame ends early");
  }

  private long left() {
    return 8L * frame.length - position;
  }
}
