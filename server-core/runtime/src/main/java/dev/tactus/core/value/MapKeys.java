package dev.tactus.core.value;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.std.StdKeyDeserializers;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.module.SimpleKeyDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets a record, a list or any other object be a map's key. JSON's names are text, so its name is
 * its own JSON, as in <code>{"x":1,"y":2}</code>.
 */
final class MapKeys {
  private static final JsonFactory PARSERS =
      JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();

  private MapKeys() {}

  static Module module() {
    SimpleModule module = new SimpleModule();
    module.setSerializerModifier(
        new BeanSerializerModifier() {
          @Override
          public JsonSerializer<?> modifyKeySerializer(
              SerializationConfig config,
              JavaType type,
              BeanDescription bean,
              JsonSerializer<?> own) {
            if (!(own instanceof StdKeySerializers.Default) || !isObject(type)) {
              return own;
            }
            return type.isAbstract() && !type.isArrayType()
                ? new StdKeySerializers.Dynamic()
                : new Writer(hasOwnText(type), isMadeFromText(type.getRawClass()));
          }
        });
    module.setKeyDeserializers(
        new SimpleKeyDeserializers() {
          @Override
          public @Nullable KeyDeserializer findKeyDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription annotations) {
            if (!isObject(type)) {
              return null;
            }
            BeanDescription bean = config.introspect(type);
            AnnotatedMember value = bean.findJsonValueAccessor();
            boolean isText =
                hasOwnText(type) || value != null || bean.findJsonKeyAccessor() != null;
            return isText && isMadeFromText(type.getRawClass())
                ? null
                : new Reader(type, value != null && value.getType().isPrimitive());
          }
        });
    return module;
  }

  /** Writes a null key, which only a room's viewers are sent. */
  static JsonSerializer<Object> nullKey() {
    return new JsonSerializer<>() {
      @Override
      public void serialize(Object none, JsonGenerator json, SerializerProvider provider)
          throws IOException {
        ((ValueGenerator) json)
            .encoding()
            .refuseOrNote("has a null key", "which is sent as \"null\"");
        json.writeFieldName("null");
      }
    };
  }

  private static boolean isObject(JavaType type) {
    if (type.isContainerType() || type.isTypeOrSubTypeOf(Map.Entry.class)) {
      return !type.hasRawClass(byte[].class);
    }
    return !type.isEnumType() && !Mappers.isOfJdk(type.getRawClass());
  }

  /** Whether the class's author wrote its {@code toString}. A record's implicit one is final. */
  private static boolean hasOwnText(JavaType type) {
    return Stream.of(type.getRawClass().getMethods())
        .filter(method -> method.getName().equals("toString") && method.getParameterCount() == 0)
        .filter(method -> !type.isRecordType() || !Modifier.isFinal(method.getModifiers()))
        .anyMatch(method -> !Mappers.isOfJdk(method.getDeclaringClass()));
  }

  /** Whether the class has one of the constructors or factories that Jackson reads a key with. */
  private static boolean isMadeFromText(Class<?> type) {
    Stream<Method> factories =
        Stream.of(type.getDeclaredMethods())
            .filter(
                method ->
                    method.getName().matches("valueOf|fromString")
                        || method.isAnnotationPresent(JsonCreator.class));
    return Stream.<Executable>concat(Stream.of(type.getDeclaredConstructors()), factories)
        .anyMatch(maker -> List.of(maker.getParameterTypes()).equals(List.of(String.class)));
  }

  /** A key's own text is used where it won't have to be read back, or can be. */
  private static final class Writer extends JsonSerializer<Object> {
    private final boolean hasOwnText;
    private final boolean isMadeFromText;

    Writer(boolean hasOwnText, boolean isMadeFromText) {
      this.hasOwnText = hasOwnText;
      this.isMadeFromText = isMadeFromText;
    }

    @Override
    public void serialize(Object key, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      ValueGenerator ours = (ValueGenerator) json;
      json.writeFieldName(
          hasOwnText && (isMadeFromText || ours.encoding().audience != Encoding.Audience.SERVER)
              ? key.toString()
              : ours.textOf(part -> provider.defaultSerializeValue(key, part)));
    }
  }

  private static final class Reader extends KeyDeserializer {
    private final JavaType type;
    private final boolean isScalar;

    Reader(JavaType type, boolean isScalar) {
      this.isScalar = isScalar;
      this.type = type;
    }

    @Override
    public Object deserializeKey(String name, DeserializationContext context) throws IOException {
      boolean isJson = isScalar || name.startsWith("{") || name.startsWith("[");
      if (!isJson && isMadeFromText(type.getRawClass())) {
        return StdKeyDeserializers.findStringBasedKeyDeserializer(context.getConfig(), type)
            .deserializeKey(name, context);
      }
      try (JsonParser json = isJson ? PARSERS.createParser(name) : new TextNode(name).traverse()) {
        return context.readValue(FiniteNumbers.open(json, context), type);
      } catch (JsonProcessingException misfit) {
        return context.handleWeirdKey(type.getRawClass(), name, "it is not that type's JSON");
      }
    }
  }
}
