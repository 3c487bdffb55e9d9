package dev.tactus.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** An encoded value. */
public final class Json implements Encoded {
  private final byte[] bytes;

  public Json(byte[] bytes) {
    this.bytes = bytes;
  }

  @Override
  public byte[] json() {
    return bytes;
  }

  @Override
  public byte @Nullable [] protobuf() {
    return null;
  }

  @Override
  public byte[] canonical() {
    return bytes;
  }

  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
