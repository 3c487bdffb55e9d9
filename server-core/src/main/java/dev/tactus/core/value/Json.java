package dev.tactus.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.spi.wire.Data;

/** An encoded value. */
public final class Json implements Data {
  private final byte[] bytes;

  public Json(byte[] bytes) {
    this.bytes = bytes;
  }

  @Override
  public byte[] json() {
    return bytes;
  }

  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
