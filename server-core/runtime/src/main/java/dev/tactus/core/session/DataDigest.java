package dev.tactus.core.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Sha256;
import java.io.IOException;

/**
 * Tells a repeat from other data under the same key. Spaces and the order of fields don't count.
 * Digests are stored, in records too, so this function can't change.
 */
public final class DataDigest {
  private static final int HEX_DIGITS = 32;
  private static final ObjectMapper SORTED =
      JsonMapper.builder()
          .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  private DataDigest() {}

  public static String of(RawData data) {
    return Sha256.hex(canonical(data)).substring(0, HEX_DIGITS);
  }

  private static byte[] canonical(RawData data) {
    byte[] bytes = data.bytes().toByteArray();
    if (bytes.length == 0) {
      return "{}".getBytes(UTF_8);
    }
    try {
      return data.isProtobuf() ? bytes : SORTED.writeValueAsBytes(SORTED.readTree(bytes));
    } catch (IOException | NumberFormatException beyondJackson) {
      return bytes;
    }
  }
}
