package dev.tactus.codec.protobuf;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.JsonParsers;
import java.io.IOException;

/** Reads an envelope's {@code json} field: one value, within limits. */
final class EmbeddedJson {

  private final int maxDepth;
  private final JsonParsers parsers;

  EmbeddedJson(int maxDepth) {
    this.maxDepth = maxDepth;
    this.parsers = new JsonParsers(maxDepth);
  }

  /**
   * Empty input and {@code null} both mean no data. An error never quotes the input, which may be
   * secret.
   */
  void read(int type, int action, byte[] json, DataReader data) throws IOException {
    try (JsonParser parser = parsers.open(json)) {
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
              .formatted(maxDepth, JsonParsers.MAX_NAME_BYTES),
          excess);
    } catch (JsonProcessingException broken) {
      String where =
          broken.getLocation() == null ? "" : " near byte " + broken.getLocation().getByteOffset();
      throw new IOException("json is broken" + where, broken);
    }
  }
}
