package dev.tactus.core.state;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Writes the bits and the numbers of a state frame, from the highest bit of each byte. */
final class BitWriter {
  /** From this length in bits on, a number's length needs a second field. */
  private static final int LONG_NUMBER = 15;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes;
  private int length;

  /** Its lowest {@link #pendingBits} bits, of which there are under 8, are not yet in a byte. */
  private long pending;

  private int pendingBits;

  BitWriter(int expectedBytes) {
    bytes = new byte[expectedBytes];
  }

  /** {@code value} must fit in {@code count} bits, which are at most 56. */
  void bits(long value, int count) {
    if (length + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (length + Long.BYTES));
    }
    pending = (pending << count) | value;
    pendingBits += count;
    // Storing all eight bytes needs no branch. The next store overwrites the unfinished ones.
    EIGHT_BYTES.set(bytes, length, pending << (Long.SIZE - pendingBits));
    length += pendingBits >>> 3;
    pendingBits &= 7;
  }

  /** Returns the flag, so that a caller can branch on what it has written. */
  boolean flag(boolean isSet) {
    bits(isSet ? 1 : 0, 1);
    return isSet;
  }

  /** Writes the number's length in bits, and then its bits but for the first, which is always 1. */
  void number(long value) {
    int size = Long.SIZE - Long.numberOfLeadingZeros(value);
    int restBits = Math.max(0, size - 1);
    long rest = value - Long.highestOneBit(value);
    if (size < LONG_NUMBER) {
      bits((long) size << restBits | rest, 4 + restBits);
    } else {
      bits(LONG_NUMBER << 6 | (size - LONG_NUMBER), 4 + 6);
      bits(rest, restBits);
    }
  }

  void signed(long value) {
    number(Math.abs(value));
    if (value != 0) {
      bits(value >>> (Long.SIZE - 1), 1);
    }
  }

  /** Fills the last byte with zero bits. Nothing may be written afterwards. */
  byte[] finish() {
    bits(0, -pendingBits & 7);
    return Arrays.copyOf(bytes, length);
  }
}
