package dev.tactus.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.stream.Stream;

/** Inputs as they are easiest to write. */
public final class Seeds {
  private Seeds() {}

  public static Stream<byte[]> text(String... seeds) {
    return Stream.of(seeds).map(seed -> seed.getBytes(UTF_8));
  }

  /** Spaces are for the reader. */
  public static Stream<byte[]> hex(String... seeds) {
    return Stream.of(seeds).map(seed -> HexFormat.of().parseHex(seed.replace(" ", "")));
  }

  /** Packed Lua values, with every tag. */
  public static Stream<byte[]> luaValues() {
    return hex(
        "00 01 02 11 07 82 6869",
        "03 ffffffffffffff7f 04 000000000000f83f 05 02000000 ff00",
        "06 11 81ff 06 00 00 00 00",
        "06 11 00 82 7e2f 81ff 80 07 15 06 02 00 00 00",
        "06 00 04 000000000000f87f 11 00",
        "08 0100000000000000");
  }
}
