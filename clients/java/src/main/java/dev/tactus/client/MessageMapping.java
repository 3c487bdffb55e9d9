package dev.tactus.client;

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
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Lets generated messages stand anywhere in JSON data, by protobuf's own mapping. */
final class MessageMapping extends SimpleModule {
  private static final long serialVersionUID = 1;

  MessageMapping() {
    addSerializer(Message.class, new Printer());
    setDeserializers(new Parsers());
  }

  static Message prototypeOf(Class<?> type) {
    return Internal.getDefaultInstance(type.asSubclass(Message.class));
  }

  private static final class Printer extends JsonSerializer<Message> {
    @Override
    public void serialize(Message message, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      json.writeRawValue(JsonFormat.printer().omittingInsignificantWhitespace().print(message));
    }
  }

  private static final class Parsers extends SimpleDeserializers {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable JsonDeserializer<?> findBeanDeserializer(
        JavaType type, DeserializationConfig config, BeanDescription description) {
      if (!type.isTypeOrSubTypeOf(Message.class)) {
        return null;
      }
      Message prototype = prototypeOf(type.getRawClass());
      return new JsonDeserializer<Message>() {
        @Override
        public Message deserialize(JsonParser json, DeserializationContext context)
            throws IOException {
          Message.Builder read = prototype.newBuilderForType();
          JsonFormat.parser()
              .ignoringUnknownFields()
              .merge(context.readTree(json).toString(), read);
          return read.build();
        }
      };
    }
  }
}
