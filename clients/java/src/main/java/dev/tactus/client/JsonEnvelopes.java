package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** The envelope in JSON. */
final class JsonEnvelopes {
  private JsonEnvelopes() {}

  static byte[] write(Outgoing message, int index) {
    ByteArrayOutputStream frame = new ByteArrayOutputStream(128);
    try (JsonGenerator json = Json.generator(frame)) {
      json.writeStartObject();
      json.writeNumberField("type", message.type());
      json.writeNumberField("action", message.action());
      if (index != 0) {
        json.writeNumberField("index", index);
      }
      if (message.room() != null) {
        json.writeStringField("room", message.room());
      }
      if (message.key() != null) {
        json.writeStringField("key", message.key());
      }
      if (!message.data().isAbsent()) {
        json.writeFieldName("data");
        json.writeRawValue(new String(message.data().asJson(), UTF_8));
      }
      json.writeEndObject();
    } catch (IOException unwritable) {
      throw new IllegalArgumentException("the message can't be written as JSON", unwritable);
    }
    return frame.toByteArray();
  }

  static Incoming read(byte[] frame) throws IOException {
    JsonNode envelope = Json.parse(frame);
    if (!envelope.path("type").isInt()) {
      throw new IOException("it has no type");
    }
    return new Incoming(
        envelope.path("type").asInt(),
        envelope.path("action").asInt(),
        envelope.path("index").asInt(),
        envelope.path("code").asInt(),
        envelope.path("reason").asText(),
        envelope.path("msg").asText(),
        envelope.path("room").asText(),
        envelope.path("seq").asLong(),
        Data.ofTree(envelope.path("data")));
  }
}
