package dev.tactus.core.capture;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tactus.core.value.BadValueException;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Unicode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Captured values to JSON, and back. */
public final class CaptureJson {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Capture.MAX_DEPTH)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Writes one JSON value. */
  public interface Body {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private CaptureJson() {}

  public static Json write(Body body) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      body.writeTo(json);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return new Json(bytes.toByteArray());
  }

  public static void write(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Composite composite) {
      writeMembers(composite, json);
    } else if (value instanceof Long number) {
      json.writeNumber(number.longValue());
    } else if (value instanceof Double number) {
      json.writeNumber(number.doubleValue());
    } else if (value instanceof Capture.Literal number) {
      json.writeNumber(number.json());
    } else if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else {
      json.writeNull();
    }
  }

  private static void writeMembers(Composite composite, JsonGenerator json) throws IOException {
    Keys keys = composite.keys();
    if (keys == null) {
      json.writeStartArray();
      for (int i = 0; i < composite.size(); i++) {
        write(composite.member(i), json);
      }
      json.writeEndArray();
    } else {
      json.writeStartObject();
      for (int i = 0; i < composite.size(); i++) {
        json.writeFieldName(keys.name(i));
        write(composite.member(i), json);
      }
      json.writeEndObject();
    }
  }

  static Object parse(byte[] bytes) {
    try (JsonParser json = FACTORY.createParser(bytes)) {
      if (json.nextToken() == null) {
        throw new JsonParseException(json, "it is empty");
      }
      return read(json);
    } catch (IOException broken) {
      throw new BadValueException("not plain data: " + broken.getMessage(), broken);
    }
  }

  private static Object read(JsonParser json) throws IOException {
    return switch (json.currentToken()) {
      case START_OBJECT -> readObject(json);
      case START_ARRAY -> readList(json);
      case VALUE_STRING -> whole(json.getText());
      case VALUE_NUMBER_INT ->
          json.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                  && Capture.isSafe(json.getLongValue())
              ? json.getLongValue()
              : new Capture.Literal(json.getText());
      case VALUE_NUMBER_FLOAT -> real(json.getText());
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      default -> Capture.Null.NULL;
    };
  }

  /** A double stands for the text only if it prints as that text again. */
  private static Object real(String text) {
    double number = Double.parseDouble(text);
    return NumberOutput.toString(number, true).equals(text) ? number : new Capture.Literal(text);
  }

  private static Composite readObject(JsonParser json) throws IOException {
    Map<String, Object> members = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      members.put(whole(name), read(json));
    }
    return new Composite(
        Keys.of(members.keySet().toArray(String[]::new)), members.values().toArray());
  }

  private static Composite readList(JsonParser json) throws IOException {
    List<Object> elements = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      elements.add(read(json));
    }
    return new Composite(null, elements.toArray());
  }

  private static String whole(String text) {
    return Unicode.isWhole(text) ? text : Unicode.repair(text);
  }
}
