package dev.tactus.codec.protobuf;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tactus.spi.wire.DataReader;
import java.io.IOException;

/** Reads an envelope's {@code json} field: one value, within limits. */
final class EmbeddedJson {
  /** Names stay in a table that all clients share, so they must be small. */
  private static final int MAX_NAME_BYTES = 256;

  private final int maxDepth;
  private final JsonFactory parsers;

  EmbeddedJson(int maxDepth) {
    this.maxDepth = maxDepth;
    StreamReadConstraints.Builder limits =
        StreamReadConstraints.builder().maxNestingDepth(maxDepth).maxNameLength(MAX_NAME_BYTES);
    parsers =
        JsonFactory.builder()
            .streamReadConstraints(limits.build())
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
  }

  /**
   * Empty input and {@code null} both mean no data. An error never quotes the input, which may be
   * secret.
   */
  void read(int type, int action, byte[] json, DataReader data) throws IOException {
    try (JsonParser parser = parsers.createParser(json)) {
      JsonToken first = parser.nextToken();
      if (first != null && first != JsonToken.VALUE_NULL) {
        data.read(type, action, parser);
      }
      if (parser.nextToken() != null) {
        throw new IOException("json holds more than one value");
      }
    } catch (StreamConstraintsException excess) {
      throw new IOException(
          "json nests more than %d deep, or has a huge number or a name of over %d bytes"
              .formatted(maxDepth, MAX_NAME_BYTES),
          excess);
    } catch (JsonProcessingException broken) {
      String where =
          broken.getLocation() == null ? "" : " near byte " + broken.getLocation().getByteOffset();
      throw new IOException("json is broken" + where, broken);
    }
  }
}
