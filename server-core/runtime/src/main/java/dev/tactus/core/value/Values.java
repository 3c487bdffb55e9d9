package dev.tactus.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.protobuf.Message;
import dev.tactus.core.value.Encoding.Audience;
import dev.tactus.spi.Rounding;
import dev.tactus.spi.lua.LuaValue;
import dev.tactus.spi.wire.JsonParsers;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One plugin generation's encoders and decoders. All caches that are keyed by its classes are here,
 * so they are freed with it.
 */
public final class Values {
  private static final Json NULL = new Json("null".getBytes(UTF_8));

  private final ObjectMapper mapper;
  private final ValueWriter writer;
  private final JsonParsers parsers;
  private final Map<Class<?>, DataType<?>> dataTypes = new ConcurrentHashMap<>();

  private final Map<Class<?>, Object> caches = new ConcurrentHashMap<>();

  /** Only the values of format 1 have this, and they write with it in place of {@link #writer}. */
  private final @Nullable ObjectMapper format1Sorter;

  private @Nullable Values format1;

  public Values() {
    this(Mappers.current(), null);
  }

  private Values(ObjectMapper mapper, @Nullable ObjectMapper format1Sorter) {
    this.mapper = mapper;
    this.writer = new ValueWriter(mapper);
    this.parsers = JsonParsers.like(mapper.getFactory());
    this.format1Sorter = format1Sorter;
  }

  /** The encoders and decoders for a match of this format. */
  public Values in(RecordFormat format) {
    return format == RecordFormat.V1 ? format1() : this;
  }

  private synchronized Values format1() {
    if (format1 == null) {
      ObjectMapper released = Mappers.ofFormat1();
      format1 = new Values(released, CanonicalJson.copyOf(released));
    }
    return format1;
  }

  /** Keeps one object of this type, for a higher module's cache of the generation's classes. */
  public <T> T cached(Class<T> type, Supplier<T> first) {
    return type.cast(caches.computeIfAbsent(type, absent -> first.get()));
  }

  public RecordFormat format() {
    return format1Sorter == null ? RecordFormat.CURRENT : RecordFormat.V1;
  }

  /**
   * Encodes a value as it is now. Maps and sets keep their order, or are sorted if they have none.
   *
   * @throws BadValueException if it isn't plain data
   */
  public Json encode(@Nullable Object value) {
    return format1Sorter == null
        ? writer.write(value, new Encoding(Audience.SERVER, false))
        : write(mapper, value);
  }

  /** As {@link #encode}, with all maps and sets sorted, so that equal values give equal bytes. */
  public Json encodeCanonically(@Nullable Object value) {
    return format1Sorter == null
        ? writer.write(value, new Encoding(Audience.SERVER, true))
        : write(format1Sorter, value);
  }

  /**
   * As {@link #encode}, for a value that is kept and read again as {@code type}.
   *
   * @throws BadValueException if it wouldn't come back as it is
   */
  public Json encodeExactly(Object value, Class<?> type) {
    return format1Sorter == null
        ? ReadBack.write(mapper, writer, value, type)
        : write(format1Sorter, value);
  }

  /**
   * The JSON of {@link #encodeExactly}, unchecked, and where each object and each set that is
   * written sorted is in it.
   */
  public Json trace(Object value, @Nullable BiConsumer<JsonPointer, Object> onObject) {
    return writer.writeExactly(value, onObject);
  }

  /**
   * What a room shows, such as a view or its labels. It is sorted, and a part that JSON can't carry
   * is repaired and logged, so that the rest still arrives.
   */
  public Json show(@Nullable Object value) {
    return show(value, Rounding.NONE);
  }

  /** As {@link #show(Object)}, for a value inside a field that has a precision. */
  public Json show(@Nullable Object value, Rounding rounding) {
    return format1Sorter == null
        ? writer.writeRepaired(value, rounding)
        : write(format1Sorter, value);
  }

  /** What {@link #show} makes of the instances of a class. */
  public ShownClass shownClass(Class<?> type) {
    return ShownClass.of(type, mapper);
  }

  /** The data of a room's push, as {@link #show} writes it. */
  public @Nullable Encoded forViewers(@Nullable Object value) {
    if (value instanceof Message message) {
      return new Proto(message, this::showOrNull);
    }
    return value == null ? null : show(value);
  }

  /** A message's JSON is made after its step, where a failure would have no caller to go to. */
  private Json showOrNull(Message message) {
    try {
      return show(message);
    } catch (BadValueException unprintable) {
      writer.warn(unprintable.getMessage() + "; JSON clients are sent null");
      return NULL;
    }
  }

  /** The data of a reply, or of a service's push. */
  public @Nullable Encoded forClients(@Nullable Object value) {
    return forClients(value, false);
  }

  /** As {@link #forClients}, with maps and sets sorted. */
  public @Nullable Encoded forClientsCanonically(@Nullable Object value) {
    return forClients(value, true);
  }

  private @Nullable Encoded forClients(@Nullable Object value, boolean sorts) {
    if (value instanceof Message message) {
      return new Proto(message, same -> toClients(same, sorts));
    }
    return value == null ? null : toClients(value, sorts);
  }

  private Json toClients(Object value, boolean sorts) {
    return format1Sorter == null
        ? writer.write(value, new Encoding(Audience.CLIENTS, sorts))
        : write(format1Sorter, value);
  }

  private static Json write(ObjectMapper format1, @Nullable Object value) {
    try {
      return new Json(format1.writeValueAsBytes(value));
    } catch (IOException notData) {
      throw new IllegalArgumentException("not plain data: " + notData.getMessage(), notData);
    }
  }

  /** Parses JSON that is known to be valid. */
  public JsonNode tree(byte[] json) {
    return dataType(JsonNode.class).read(new Json(json));
  }

  /** Copies a value into a tree that refers to none of its classes. */
  public JsonNode toTree(@Nullable Object value) {
    return value == null ? NullNode.getInstance() : tree(encode(value).json());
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
    Encoding encoding = new Encoding(Audience.SERVER, false);
    Json json = writer.write(value instanceof LuaValue lua ? lua.tree() : value, encoding);
    return new Payload.Copied(json, encoding.bytesAt);
  }

  @SuppressWarnings("unchecked") // Each entry's value was made from its key.
  public <T> DataType<T> dataType(Class<T> type) {
    DataType<?> known = dataTypes.get(type);
    return (DataType<T>)
        (known != null
            ? known
            : dataTypes.computeIfAbsent(
                type, t -> new DataType<>(t, Immutability.isDeep(t), mapper, parsers)));
  }
}
