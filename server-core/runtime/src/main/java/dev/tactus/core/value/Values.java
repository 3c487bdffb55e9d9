package dev.tactus.core.value;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.protobuf.Message;
import dev.tactus.spi.lua.LuaValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One plugin generation's encoders and decoders. All caches that are keyed by its classes are here,
 * so they are freed with it.
 */
public final class Values {
  private final ObjectMapper mapper = newMapper();
  private final ObjectMapper canonical = CanonicalJson.copyOf(mapper);

  private final Map<Class<?>, DataType<?>> dataTypes = new ConcurrentHashMap<>();

  /**
   * Encodes a value as it is now.
   *
   * @throws IllegalArgumentException if it isn't plain data
   */
  public Json encode(@Nullable Object value) {
    return write(mapper, value);
  }

  /** As {@link #encode}, with maps and sets sorted, so that equal values give equal bytes. */
  public Json encodeCanonically(@Nullable Object value) {
    return write(canonical, value);
  }

  /** A reply's or a push's data. */
  public @Nullable Encoded forClients(@Nullable Object value) {
    return forClients(mapper, value);
  }

  /** As {@link #forClients}, with maps and sets sorted. */
  public @Nullable Encoded forClientsCanonically(@Nullable Object value) {
    return forClients(canonical, value);
  }

  private @Nullable Encoded forClients(ObjectMapper writer, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return value instanceof Message message ? new Proto(message, this) : write(writer, value);
  }

  /** Parses JSON that is known to be valid. */
  public JsonNode tree(byte[] json) {
    return dataType(JsonNode.class).read(new Json(json));
  }

  /** Copies a value into a tree that refers to none of its classes. */
  public JsonNode toTree(@Nullable Object value) {
    return value == null ? NullNode.getInstance() : tree(encode(value).json());
  }

  private static Json write(ObjectMapper writer, @Nullable Object value) {
    try {
      return new Json(ReusableGenerator.write(writer, value));
    } catch (IOException notData) {
      throw new IllegalArgumentException("not plain data: " + notData.getMessage(), notData);
    }
  }

  public Payload pack(@Nullable Object value) {
    if (value == null) {
      return Payload.NONE;
    }
    return Immutability.isDeep(value.getClass()) || value instanceof LuaValue
        ? new Payload.Shared(value, this)
        : copy(value);
  }

  /** A payload that shares nothing with its sender. */
  public Payload copy(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ByteFinder json = new ByteFinder(mapper.createGenerator(bytes))) {
      mapper.writeValue(json, value instanceof LuaValue lua ? lua.tree() : value);
      json.flush();
      return new Payload.Copied(new Json(bytes.toByteArray()), json.found);
    } catch (IOException notData) {
      throw new IllegalArgumentException("not plain data: " + notData.getMessage(), notData);
    }
  }

  @SuppressWarnings("unchecked") // Each entry's value was made from its key.
  public <T> DataType<T> dataType(Class<T> type) {
    DataType<?> known = dataTypes.get(type);
    return (DataType<T>)
        (known != null
            ? known
            : dataTypes.computeIfAbsent(
                type, t -> new DataType<>(t, Immutability.isDeep(t), mapper)));
  }

  private static ObjectMapper newMapper() {
    JsonMapper.Builder builder =
        JsonMapper.builder()
            .typeFactory(TypeFactory.createDefaultInstance())
            // The JDK's formatting of doubles changed in Java 19, which would change digests.
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .addModules(
                new Jdk8Module(),
                new JavaTimeModule(),
                // A HashSet's order can differ between JVMs, and a room's behaviour may depend on
                // it.
                new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class),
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
    return builder.build();
  }
}
