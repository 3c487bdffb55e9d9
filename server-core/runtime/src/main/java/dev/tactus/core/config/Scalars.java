package dev.tactus.core.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts the conf's text to numbers, booleans, durations and paths. */
public final class Scalars {
  private static final Pattern DURATION = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(ms|s|m|h|d)");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms", Duration.ofMillis(1),
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "h", Duration.ofHours(1),
          "d", Duration.ofDays(1));

  private Scalars() {}

  static SimpleModule module(Path home) {
    SimpleModule module = new SimpleModule();
    add(module, text -> number(text).intValueExact(), Integer.class, int.class);
    add(module, text -> number(text).longValueExact(), Long.class, long.class);
    add(module, text -> number(text).doubleValue(), Double.class, double.class);
    add(module, Scalars::onOrOff, Boolean.class, boolean.class);
    module.addDeserializer(Duration.class, new FromText<>(Duration.class, Scalars::duration));
    module.addDeserializer(Path.class, new FromText<>(Path.class, text -> path(home, text)));
    module.addSerializer(Path.class, ToStringSerializer.instance);
    module.addSerializer(
        Duration.class,
        new StdDelegatingSerializer(
            new StdConverter<Duration, Long>() {
              @Override
              public Long convert(Duration time) {
                return time.toMillis();
              }
            }));
    return module;
  }

  /** What a value of {@code type} looks like, in an operator's words. */
  static String describe(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
    }
    if (Collection.class.isAssignableFrom(type)) {
      return "a list";
    }
    return switch (type.getSimpleName()) {
      case "int", "Integer" -> "a whole number that fits in 32 bits";
      case "long", "Long" -> "a whole number";
      case "double", "Double", "float", "Float" -> "a number";
      case "boolean", "Boolean" -> "true or false";
      case "Duration" -> "a time with its unit, such as 250ms, 30s, 5m, 2h or 7d";
      case "Path" -> "a path";
      case "String" -> "text";
      case "ObjectNode" -> "a section of keys";
      default ->
          type.isRecord() || Map.class.isAssignableFrom(type)
              ? "a section of keys"
              : "a " + type.getSimpleName();
    };
  }

  private static <T> void add(
      SimpleModule module, Function<String, T> parse, Class<T> boxed, Class<T> primitive) {
    module.addDeserializer(boxed, new FromText<>(boxed, parse));
    module.addDeserializer(primitive, new FromText<>(primitive, parse));
  }

  private static BigDecimal number(String text) {
    return new BigDecimal(text.replace("_", ""));
  }

  private static boolean onOrOff(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new IllegalArgumentException(text);
    };
  }

  /** Reads a time with its unit, such as {@code 30s}. */
  public static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(text);
    }
    BigDecimal unit = BigDecimal.valueOf(requireNonNull(UNITS.get(parts.group(2))).toNanos());
    return Duration.ofNanos(number(parts.group(1)).multiply(unit).longValueExact());
  }

  private static Path path(Path home, String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException(text);
    }
    // No shell expands a conf's paths, so "~/" would otherwise create a folder named "~".
    return (text.startsWith("~/")
            ? Path.of(System.getProperty("user.home"), text.substring(2))
            : home.resolve(text))
        .normalize();
  }

  private static final class FromText<T> extends StdScalarDeserializer<T> {
    private static final long serialVersionUID = 1;

    private final Class<T> type;
    private final transient Function<String, T> parse;

    FromText(Class<T> type, Function<String, T> parse) {
      super(type);
      this.type = type;
      this.parse = parse;
    }

    @Override
    public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
      String text = parser.getValueAsString("");
      try {
        return parse.apply(text.strip());
      } catch (IllegalArgumentException | ArithmeticException wrong) {
        throw context.weirdStringException(text, type, wrong.getMessage());
      }
    }

    /** A primitive with no value and no default is zero, as in Java. */
    @Override
    public @Nullable T getNullValue(DeserializationContext context) {
      return type.isPrimitive() ? parse.apply(type == boolean.class ? "false" : "0") : null;
    }
  }
}
