package dev.tactus.lua.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Values that have come from Lua: a function's arguments, or a callback's results. */
public final class Arguments {
  private final Vm vm;
  private final List<JsonNode> values;
  private final Executor turn;

  Arguments(Vm vm, ByteString packed, Executor turn) {
    this.vm = vm;
    this.values = Packed.read(packed);
    this.turn = turn;
  }

  public int count() {
    return values.size();
  }

  private JsonNode at(int position) {
    return position <= values.size()
        ? values.get(position - 1)
        : JsonNodeFactory.instance.nullNode();
  }

  public boolean isString(int position) {
    return at(position).isTextual() || at(position).isBinary();
  }

  public boolean isNil(int position) {
    return at(position).isNull();
  }

  public <T> T get(int position, Class<T> type) {
    return get(position, type, Packed.MAPPER);
  }

  public <T> Optional<T> optional(int position, Class<T> type) {
    return isNil(position) ? Optional.empty() : Optional.of(get(position, type));
  }

  <T> T get(int position, Class<T> type, ObjectMapper mapper) {
    JsonNode value = at(position);
    if (value.isNull()) {
      throw bad(position, "it is nil");
    } else if (type == byte[].class && (value.isTextual() || value.isNumber())) {
      return type.cast(value.asText().getBytes(UTF_8));
    } else if (type == byte[].class && value instanceof BinaryNode binary) {
      return type.cast(binary.binaryValue());
    } else if ((type == String.class || type == byte[].class) && value.isContainerNode()) {
      throw bad(position, "it must be a string");
    } else if (type == Double.class && (!value.isNumber() || Double.isNaN(value.doubleValue()))) {
      throw bad(position, "it must be a number");
    } else if (type == JsonNode.class || type == String.class) {
      requireJson(position, value);
    } else if ((type == Long.class || type == Integer.class)
        && !value.canConvertToExactIntegral()) {
      throw bad(position, "it must be an integer");
    }
    try {
      return type.isInstance(value) ? type.cast(value) : mapper.treeToValue(value, type);
    } catch (JsonProcessingException misfit) {
      throw bad(position, misfit.getOriginalMessage());
    }
  }

  private static void requireJson(int position, JsonNode value) {
    if (value.isBinary()) {
      throw bad(position, "it has a string that isn't UTF-8; use tactus.base64");
    } else if (value.isPojo() || (value.isDouble() && !Double.isFinite(value.doubleValue()))) {
      throw bad(position, "it has a function, or a number that isn't finite");
    }
    value.forEach(inner -> requireJson(position, inner));
  }

  public String text(int position) {
    return get(position, String.class);
  }

  public long integer(int position) {
    return get(position, Long.class);
  }

  public int small(int position) {
    return get(position, Integer.class);
  }

  public Player player(int position) {
    return new Player(text(position));
  }

  /** Reads seconds. A huge number, such as {@code math.huge}, is capped at about 95 years. */
  public Duration seconds(int position) {
    return durationOf(get(position, Double.class));
  }

  public static Duration durationOf(double seconds) {
    return Duration.ofNanos(Math.round(Math.min(seconds, 3e9) * 1e9));
  }

  /** As JSON; null for nil. */
  public @Nullable JsonNode data(int position) {
    return optional(position, JsonNode.class).orElse(null);
  }

  /** Text that may have been cut in the middle of a character. */
  public String cutText(int position) {
    return at(position) instanceof BinaryNode bytes
        ? ShownReader.textOf(ByteString.copyFrom(bytes.binaryValue()))
        : text(position);
  }

  public Callback callback(int position) {
    if (at(position) instanceof POJONode handle && handle.getPojo() instanceof Long id) {
      return new Callback(vm, id);
    }
    throw bad(position, "it must be a function");
  }

  /** A function that any thread may call. */
  Consumer<JsonNode> listener(int position) {
    Callback callback = callback(position);
    return value -> {
      ByteString packed = Packed.of(value);
      turn.execute(() -> callback.tell(packed));
    };
  }

  private static IllegalArgumentException bad(int position, String why) {
    return new IllegalArgumentException("bad value #" + position + " (" + why + ")");
  }
}
