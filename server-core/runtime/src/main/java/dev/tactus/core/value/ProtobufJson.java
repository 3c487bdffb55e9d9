package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.protobuf.Internal;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Makes generated messages plain data, by protobuf's own JSON mapping. */
final class ProtobufJson {
  private ProtobufJson() {}

  static SimpleModule module() {
    SimpleModule module = new SimpleModule().addSerializer(Message.class, new Writer());
    module.setDeserializers(
        new SimpleDeserializers() {
          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription description) {
            Message prototype = prototypeOf(type.getRawClass());
            return prototype == null ? null : new Reader(prototype);
          }
        });
    return module;
  }

  /** The empty message of this class, if it is a message's. */
  static @Nullable Message prototypeOf(Class<?> type) {
    return Message.class.isAssignableFrom(type)
        ? Internal.getDefaultInstance(type.asSubclass(Message.class))
        : null;
  }

  private static final class Writer extends JsonSerializer<Message> {
    @Override
    public void serialize(Message message, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      json.writeRawValue(
          JsonFormat.printer()
              .omittingInsignificantWhitespace()
              .alwaysPrintFieldsWithNoPresence()
              .sortingMapKeys()
              .print(message));
    }
  }

  private static final class Reader extends JsonDeserializer<Message> {
    private final Message prototype;

    Reader(Message prototype) {
      this.prototype = prototype;
    }

    @Override
    public Message deserialize(JsonParser json, DeserializationContext context) throws IOException {
      Message.Builder message = prototype.newBuilderForType();
      String text = context.readTree(json).toString();
      try {
        JsonFormat.parser().ignoringUnknownFields().merge(text, message);
      } catch (InvalidProtocolBufferException misfit) {
        return context.reportInputMismatch(prototype.getClass(), "not this message");
      }
      return message.isInitialized()
          ? message.build()
          : context.reportInputMismatch(prototype.getClass(), "a required field is missing");
    }
  }
}
