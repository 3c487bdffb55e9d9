package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;

/** Refuses NaN and infinity from clients: one would slip through a game's range checks. */
final class FiniteNumbers extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;
  private static final Set<Class<?>> TYPES =
      Set.of(
          double.class,
          Double.class,
          double[].class,
          float.class,
          Float.class,
          float[].class,
          OptionalDouble.class);

  private FiniteNumbers(JsonDeserializer<?> numbers) {
    super(numbers);
  }

  /** A reader that refuses them. */
  static ObjectReader only(ObjectReader reader) {
    return reader.withAttribute(FiniteNumbers.class, true);
  }

  /** Moves a parser of a part of the data to its first token, and refuses them there too. */
  static JsonParser open(JsonParser part, DeserializationContext context) throws IOException {
    part.nextToken();
    return context.getAttribute(FiniteNumbers.class) == null ? part : new FiniteParser(part);
  }

  static Module module() {
    return Mappers.wrapReaders(
        type -> TYPES.contains(type) || Message.class.isAssignableFrom(type), FiniteNumbers::new);
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> numbers) {
    return new FiniteNumbers(numbers);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    Object value = super.deserialize(parser, context);
    if (!isFinite(value) && context.getAttribute(FiniteNumbers.class) != null) {
      return context.reportInputMismatch(handledType(), "not a finite number");
    }
    return value;
  }

  static boolean isFinite(Object value) {
    if (value instanceof Message message) {
      return message.getAllFields().values().stream().allMatch(FiniteNumbers::isFinite);
    }
    if (value instanceof List<?> repeatedField) {
      return repeatedField.stream().allMatch(FiniteNumbers::isFinite);
    }
    if (value instanceof OptionalDouble number) {
      return Double.isFinite(number.orElse(0));
    }
    if (value instanceof double[] numbers) {
      return Arrays.stream(numbers).allMatch(Double::isFinite);
    }
    if (value instanceof float[] numbers) {
      return IntStream.range(0, numbers.length).allMatch(i -> Float.isFinite(numbers[i]));
    }
    return !(value instanceof Number number) || Double.isFinite(number.doubleValue());
  }
}
