package dev.tactus.client;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.VirtualAnnotatedMember;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.VirtualBeanPropertyWriter;
import com.fasterxml.jackson.databind.util.SimpleBeanPropertyDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** As on the server, a value of a sealed type has its class's simple name in {@code @type}. */
final class SealedMapping extends SimpleModule {
  private static final long serialVersionUID = 1;
  private static final String TAG = "@type";

  SealedMapping() {
    setSerializerModifier(
        new BeanSerializerModifier() {
          @Override
          public List<BeanPropertyWriter> orderProperties(
              SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> fields) {
            if (isInSealedFamily(bean.getBeanClass()) && !isAnnotated(bean)) {
              fields.add(0, new Tag(config, bean, config.constructType(String.class)));
            }
            return fields;
          }
        });
    setDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> own) {
            return isSealed(bean.getBeanClass()) && !isAnnotated(bean)
                ? new Reader(own, bean.getType())
                : own;
          }
        });
  }

  private static boolean isAnnotated(BeanDescription bean) {
    return bean.getClassAnnotations().has(JsonTypeInfo.class);
  }

  private static boolean isSealed(Class<?> type) {
    return type.isSealed() && !type.isEnum() && !type.getModule().isNamed();
  }

  private static boolean isInSealedFamily(Class<?> type) {
    return isSealed(type)
        || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .anyMatch(SealedMapping::isInSealedFamily);
  }

  private static Stream<Class<?>> subclassesOf(Class<?> type) {
    return isSealed(type)
        ? Stream.of(type.getPermittedSubclasses())
            .flatMap(sub -> Stream.concat(Stream.of(sub), subclassesOf(sub)))
        : Stream.empty();
  }

  private static final class Tag extends VirtualBeanPropertyWriter {
    private static final long serialVersionUID = 1;

    Tag(SerializationConfig config, BeanDescription bean, JavaType text) {
      super(
          SimpleBeanPropertyDefinition.construct(
              config,
              new VirtualAnnotatedMember(bean.getClassInfo(), bean.getBeanClass(), TAG, text)),
          bean.getClassAnnotations(),
          text);
    }

    @Override
    protected Object value(Object bean, JsonGenerator json, SerializerProvider provider) {
      return bean.getClass().getSimpleName();
    }

    @Override
    public VirtualBeanPropertyWriter withConfig(
        MapperConfig<?> config, AnnotatedClass owner, BeanPropertyDefinition field, JavaType type) {
      return this;
    }
  }

  private static final class Reader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    private final JavaType type;

    Reader(JsonDeserializer<?> own, JavaType type) {
      super(own);
      this.type = type;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> own) {
      return new Reader(own, type);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
      JsonNode value = context.readTree(json);
      Optional<Class<?>> named =
          subclassesOf(type.getRawClass()).filter(sub -> isOf(sub, value)).findFirst();
      if (named.isPresent()) {
        return context.readTreeAsValue(value, context.constructSpecializedType(type, named.get()));
      }
      JsonParser again = value.traverse(json.getCodec());
      again.nextToken();
      return super.deserialize(again, context);
    }

    private static boolean isOf(Class<?> type, JsonNode value) {
      return type.isEnum()
          ? Stream.of(type.getEnumConstants())
              .anyMatch(one -> ((Enum<?>) one).name().equals(value.textValue()))
          : type.getSimpleName().equals(value.path(TAG).textValue());
    }
  }
}
