package dev.tactus.client;

import java.io.ByteArrayOutputStream;

/** Writes the whole numbers of binary messages: seven bits a byte, lowest first. */
final class Varints {
  private Varints() {}

  static void write(long value, ByteArrayOutputStream output) {
    long rest = value;
    for (; rest >= 0x80; rest >>= 7) {
      output.write((int) (rest | 0x80));
    }
    output.write((int) rest);
  }
}
