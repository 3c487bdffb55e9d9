package dev.tactus.core.value;

import java.util.HexFormat;
import java.util.Random;

/** The node's source of secrets and ids: a secure one, or a seeded one in a simulation. */
public record Entropy(Random source) {
  public byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    source.nextBytes(bytes);
    return bytes;
  }

  public String hex(int byteCount) {
    return HexFormat.of().formatHex(bytes(byteCount));
  }
}
