package dev.tactus.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tactus.spi.wire.DataReader;
import dev.tactus.spi.wire.Inbound;
import dev.tactus.spi.wire.JsonParsers;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads one frame. It takes one pass, unless the data comes before the type or the action. */
final class EnvelopeReader {
  private static final int ABSENT = -1;

  private final JsonParsers parsers;
  private final byte[] frame;
  private final DataReader data;
  private int type = ABSENT;
  private int action = ABSENT;
  private int index;
  private @Nullable String room;
  private @Nullable String key;
  private boolean hasData;
  private int skippedDataAt = ABSENT;

  EnvelopeReader(JsonParsers parsers, byte[] frame, DataReader data) {
    this.parsers = parsers;
    this.frame = frame;
    this.data = data;
  }

  Inbound read() throws IOException {
    try (JsonParser parser = parsers.open(frame)) {
      require(parser.nextToken() == JsonToken.START_OBJECT, "an envelope is a JSON object");
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (parser.nextToken() != JsonToken.VALUE_NULL) {
          readField(name, parser);
        }
      }
      require(parser.nextToken() == null, "there is more after the envelope");
    }
    require(type != ABSENT && action != ABSENT, "an envelope needs a type and an action");
    if (skippedDataAt != ABSENT) {
      readSkippedData();
    }
    return new Inbound(type, action, index, room, key);
  }

  private void readField(String name, JsonParser parser) throws IOException {
    switch (name) {
      case "type" -> {
        require(type == ABSENT, "type is repeated");
        type = number(name, 0, parser);
      }
      case "action" -> {
        require(action == ABSENT, "action is repeated");
        action = number(name, 0, parser);
      }
      case "index" -> index = number(name, 1, parser);
      case "room" -> room = text(name, parser);
      case "key" -> key = text(name, parser);
      case "data" -> readData(parser);
      default -> parser.skipChildren();
    }
  }

  private void readData(JsonParser parser) throws IOException {
    require(!hasData, "data is repeated");
    hasData = true;
    if (type != ABSENT && action != ABSENT) {
      data.read(type, action, parser);
    } else {
      skippedDataAt = (int) parser.currentTokenLocation().getByteOffset();
      parser.skipChildren();
    }
  }

  private void readSkippedData() throws IOException {
    try (JsonParser parser = parsers.open(frame)) {
      do {
        parser.nextToken();
      } while (parser.currentTokenLocation().getByteOffset() < skippedDataAt);
      data.read(type, action, parser);
    }
  }

  private static int number(String name, int least, JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        && parser.getNumberType() == JsonParser.NumberType.INT
        && parser.getIntValue() >= least) {
      return parser.getIntValue();
    }
    // Godot writes every number with a point.
    if (parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
      int whole = (int) parser.getDoubleValue();
      if (whole >= least && parser.getDecimalValue().compareTo(BigDecimal.valueOf(whole)) == 0) {
        return whole;
      }
    }
    throw new IOException(name + " must be a whole number from " + least + " to 2147483647");
  }

  private static String text(String name, JsonParser parser) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_STRING)) {
      throw new IOException(name + " must be a string");
    }
    if (parser
        .getText()
        .codePoints()
        .anyMatch(one -> Character.getType(one) == Character.SURROGATE)) {
      throw new IOException(name + " has half of a surrogate pair");
    }
    return parser.getText();
  }

  private static void require(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }
}
