package dev.tactus.core.value;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.type.ReferenceType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Sets Jackson up to map values by field name. */
final class Mappers {
  private Mappers() {}

  /** The mapping of today. The serializers of {@code outermost} wrap those of the others. */
  static ObjectMapper current(Module... outermost) {
    // The codecs limit a client's names. The server's own may be as long as any text.
    StreamReadConstraints limits =
        StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE).build();
    ObjectMapper mapper =
        common(JsonFactory.builder().streamReadConstraints(limits).build())
            .addModules(outermost)
            .addModules(
                Ordering.module(),
                MapKeys.module(),
                SealedTypes.module(),
                WholeNumbers.module(),
                RoundedField.module())
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .build();
    mapper.getSerializerProvider().setNullKeySerializer(MapKeys.nullKey());
    return mapper;
  }

  /** The mapping that the digests of format 1 were made with, which must never change. */
  static ObjectMapper ofFormat1() {
    return common(new JsonFactory())
        .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
        .build();
  }

  private static JsonMapper.Builder common(JsonFactory factory) {
    JsonMapper.Builder builder =
        JsonMapper.builder(factory)
            .typeFactory(TypeFactory.createDefaultInstance())
            // The JDK's formatting of doubles changed in Java 19, which would change digests.
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .addModules(
                new Jdk8Module(),
                new JavaTimeModule(),
                FiniteNumbers.module(),
                ProtobufJson.module())
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .visibility(PropertyAccessor.GETTER, Visibility.NONE)
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .withCoercionConfig(
                LogicalType.Textual,
                text ->
                    text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                        .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                        .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail));
    for (Class<?> type : List.of(List.class, Set.class, Map.class)) {
      builder.withConfigOverride(
          type, override -> override.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
    }
    return builder;
  }

  /** A module that wraps Jackson's readers of some types. */
  static Module wrapReaders(Predicate<Class<?>> types, UnaryOperator<JsonDeserializer<?>> wrap) {
    return new SimpleModule()
        .setDeserializerModifier(
            new BeanDeserializerModifier() {
              @Override
              public JsonDeserializer<?> modifyDeserializer(
                  DeserializationConfig config, BeanDescription type, JsonDeserializer<?> reader) {
                return types.test(type.getBeanClass()) ? wrap.apply(reader) : reader;
              }

              @Override
              public JsonDeserializer<?> modifyArrayDeserializer(
                  DeserializationConfig config,
                  ArrayType array,
                  BeanDescription type,
                  JsonDeserializer<?> reader) {
                return modifyDeserializer(config, type, reader);
              }

              @Override
              public JsonDeserializer<?> modifyReferenceDeserializer(
                  DeserializationConfig config,
                  ReferenceType reference,
                  BeanDescription type,
                  JsonDeserializer<?> reader) {
                return types.test(reference.getRawClass()) ? wrap.apply(reader) : reader;
              }
            });
  }

  static boolean isOfJdk(Class<?> type) {
    return type.isPrimitive() || type.getModule().isNamed();
  }
}
