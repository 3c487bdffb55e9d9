package dev.tactus.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.std.StdKeyDeserializers;
import com.fasterxml.jackson.databind.module.SimpleKeyDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Lets a record or a list be a map's key. As on the server, its name is its own JSON. */
final class KeyMapping extends SimpleModule {
  private static final long serialVersionUID = 1;

  KeyMapping() {
    setSerializerModifier(new Writers());
    setKeyDeserializers(new Readers());
  }

  private static boolean isObject(JavaType type) {
    Class<?> raw = type.getRawClass();
    return type.isContainerType()
        ? raw != byte[].class
        : !(type.isEnumType() || raw.getModule().isNamed());
  }

  private static final class Writers extends BeanSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public JsonSerializer<?> modifyKeySerializer(
        SerializationConfig config, JavaType type, BeanDescription bean, JsonSerializer<?> own) {
      if (!(own instanceof StdKeySerializers.Default) || !isObject(type)) {
        return own;
      }
      return new JsonSerializer<>() {
        @Override
        public void serialize(Object key, JsonGenerator json, SerializerProvider provider)
            throws IOException {
          JsonNode name = Json.parse(Json.write(key));
          json.writeFieldName(name.isContainerNode() ? name.toString() : name.asText());
        }
      };
    }
  }

  private static final class Readers extends SimpleKeyDeserializers {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable KeyDeserializer findKeyDeserializer(
        JavaType type, DeserializationConfig config, BeanDescription description) {
      if (!isObject(type)) {
        return null;
      }
      return new KeyDeserializer() {
        @Override
        public Object deserializeKey(String name, DeserializationContext context)
            throws IOException {
          boolean isJson = name.startsWith("{") || name.startsWith("[");
          KeyDeserializer fromText =
              isJson ? null : StdKeyDeserializers.findStringBasedKeyDeserializer(config, type);
          return fromText != null
              ? fromText.deserializeKey(name, context)
              : context.readTreeAsValue(
                  isJson ? Json.parse(name.getBytes(UTF_8)) : new TextNode(name), type);
        }
      };
    }
  }
}
