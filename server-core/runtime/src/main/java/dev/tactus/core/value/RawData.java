package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.google.protobuf.ByteString;
import java.io.IOException;

/** A client's data that isn't parsed yet, as a room receives it. Empty JSON means no data. */
@JsonDeserialize(using = RawData.Copier.class)
public record RawData(ByteString bytes, boolean isProtobuf) {
  public static final RawData NONE = new RawData(ByteString.EMPTY, false);

  /** Prints as JSON what {@link DataType} can't slice from its frame, such as another format. */
  static final class Copier extends JsonDeserializer<RawData> {
    private final JsonFactory generators = new JsonFactory();

    @Override
    public RawData deserialize(JsonParser json, DeserializationContext context) throws IOException {
      ByteString.Output bytes = ByteString.newOutput();
      try (JsonGenerator copy = generators.createGenerator(bytes)) {
        int depth = 0;
        do {
          JsonToken token = json.currentToken();
          if (token.isNumeric()) {
            copy.writeNumber(json.getText()); // As it came: a double would round it.
          } else {
            copy.copyCurrentEvent(json);
          }
          depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        } while (depth > 0 && json.nextToken() != null);
      }
      return new RawData(bytes.toByteString(), false);
    }

    @Override
    public RawData getNullValue(DeserializationContext context) {
      return NONE;
    }
  }

  /** Empty text is no data. */
  public static RawData ofJson(String json) {
    return new RawData(ByteString.copyFromUtf8(json), false);
  }
}
