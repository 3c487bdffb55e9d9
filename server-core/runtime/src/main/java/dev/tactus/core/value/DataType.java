package dev.tactus.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.tactus.api.TactusException;
import dev.tactus.spi.lua.LuaValue;
import dev.tactus.spi.wire.JsonParsers;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads data as one handler's type. Data that doesn't fit is a {@link TactusException} with code
 * 400, which names the field and never the value.
 */
public final class DataType<T> {
  private static final Json EMPTY = new Json("{}".getBytes(UTF_8));

  private final Class<T> type;
  private final boolean immutable;
  private final @Nullable Message prototype;
  private final ObjectReader reader;
  private final ObjectReader clientReader;
  private final JsonParsers parsers;

  DataType(Class<T> type, boolean immutable, ObjectMapper mapper, JsonParsers parsers) {
    this.immutable = immutable;
    this.type = type;
    this.prototype = ProtobufJson.prototypeOf(type);
    this.reader = mapper.readerFor(type);
    this.clientReader = FiniteNumbers.only(reader);
    this.parsers = parsers;
  }

  /**
   * Reads another service's payload. An immutable value of the right type is shared, and any other
   * is copied by field name.
   */
  public T read(Payload payload) {
    if (payload instanceof Payload.Shared shared) {
      if (shared.value() instanceof LuaValue lua) {
        return read(lua.tree());
      }
      return immutable && type.isInstance(shared.value())
          ? type.cast(shared.value())
          : read(shared.sender().encode(shared.value()));
    }
    if (payload instanceof Payload.Copied copied) {
      T value = read(copied.json());
      return type == JsonNode.class ? type.cast(copied.withBytes((JsonNode) value)) : value;
    }
    return absent();
  }

  private T read(JsonNode tree) {
    try {
      return reader.readValue(tree);
    } catch (IOException misfit) {
      throw explain(misfit);
    }
  }

  /** Reads a file that a person has written, and throws Jackson's own account of a mistake. */
  public void check(byte[] json) throws IOException {
    reader
        .with(
            DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
            DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
            DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
        .readValue(json);
  }

  public T read(Json json) {
    try {
      return reader.readValue(json.json());
    } catch (IOException misfit) {
      throw explain(misfit);
    }
  }

  /**
   * A client's data, from the parser's current token. The value is consumed even if it doesn't fit.
   *
   * @throws IOException if the syntax is broken
   */
  public T read(JsonParser parser) throws IOException {
    if (type == RawData.class && !parser.hasToken(JsonToken.VALUE_NULL)) {
      ByteString slice = JsonParsers.slice(parser);
      if (slice != null) {
        return type.cast(new RawData(slice, false));
      }
    }
    JsonStreamContext outside = parser.getParsingContext();
    if (parser.currentToken().isStructStart()) {
      outside = outside.getParent();
    }
    try {
      return clientReader.readValue(new WholeTextParser(parser));
    } catch (JsonMappingException | InputCoercionException misfit) {
      if (misfit.getCause() instanceof JsonParseException
          || misfit.getCause() instanceof StreamConstraintsException) {
        throw (IOException) misfit.getCause();
      }
      while (!parser.getParsingContext().equals(outside) && parser.nextToken() != null) {
        parser.skipChildren();
      }
      throw explain(misfit);
    }
  }

  /** A client's data, from its bytes. */
  public T read(RawData data) {
    if (type == RawData.class) {
      return type.cast(data);
    }
    if (data.isProtobuf() && prototype != null) {
      return type.cast(parse(prototype, data.bytes()));
    }
    if (data.bytes().isEmpty()) {
      return absent();
    }
    if (data.isProtobuf()) {
      throw new TactusException(400, "bad_data", "The handler takes JSON, not a protobuf message.");
    }
    try (JsonParser parser = parsers.open(data.bytes().toByteArray())) {
      return clientReader.readValue(new FiniteParser(parser));
    } catch (IOException misfit) {
      throw explain(misfit);
    }
  }

  private static Message parse(Message prototype, ByteString bytes) {
    Message message;
    try {
      message = prototype.getParserForType().parseFrom(bytes);
    } catch (InvalidProtocolBufferException misfit) {
      throw new TactusException(400, "bad_data", "data is not the message that the handler takes.");
    }
    if (!FiniteNumbers.isFinite(message)) {
      throw new TactusException(400, "bad_data", "data holds a number that isn't finite.");
    }
    return message;
  }

  /** The value for a message with no data, which is read like an empty object. */
  @SuppressWarnings("NullAway") // Null is the only value of Void.
  public T absent() {
    if (type == RawData.class) {
      return type.cast(RawData.NONE);
    }
    return type == Void.class ? null : read(EMPTY);
  }

  private RuntimeException explain(IOException misfit) {
    if (misfit instanceof InvalidDefinitionException) {
      return new IllegalArgumentException(type.getName() + " can't be read as data", misfit);
    }
    String problem = " is missing, of the wrong type or out of range.";
    if (misfit instanceof Misfit explained) {
      problem = " " + explained.getOriginalMessage() + ".";
    } else if (misfit instanceof ValueInstantiationException
        && misfit.getCause() instanceof IllegalArgumentException refusal) {
      problem = ": " + refusal.getMessage();
    }
    return new TactusException(400, "bad_data", "data" + FieldPath.of(misfit) + problem);
  }
}
