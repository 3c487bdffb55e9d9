package dev.tactus.core.match;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.tactus.core.value.Encoded;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A checksum of a step's outputs. It detects accidents, and doesn't resist an attacker. */
public final class Digest {
  private final CRC32C sum = new CRC32C();
  private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);

  private Digest() {}

  /** 0 for no outputs. */
  public static int of(List<Output> outputs) {
    if (outputs.isEmpty()) {
      return 0;
    }
    Digest digest = new Digest();
    outputs.forEach(output -> output.describe(digest));
    return (int) digest.sum.getValue();
  }

  Digest add(long value) {
    sum.update(number.putLong(0, value).array());
    return this;
  }

  Digest add(boolean value) {
    return add(value ? 1 : 0);
  }

  Digest add(String text) {
    return add(text.getBytes(UTF_8));
  }

  Digest add(ByteString bytes) {
    return add(bytes.toByteArray());
  }

  Digest add(@Nullable Encoded data) {
    return data == null ? add(-1) : add(data.canonical());
  }

  private Digest add(byte[] bytes) {
    add(bytes.length).sum.update(bytes);
    return this;
  }
}
