package dev.tactus.core.lobby;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Spells each number of some JSON in one way, so that equal numbers are equal bytes. */
final class ComparableJson {
  private static final Pattern STRING_OR_NUMBER =
      Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")|-?\\d[\\d.eE+-]*");

  private ComparableJson() {}

  static ByteString of(ByteString json) {
    return ByteString.copyFromUtf8(
        STRING_OR_NUMBER
            .matcher(json.toStringUtf8())
            .replaceAll(
                token ->
                    token.group(1) != null
                        ? "$1"
                        : new BigDecimal(token.group()).stripTrailingZeros().toString()));
  }
}
