package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Takes {@code 50.0} where a whole number is wanted, as Godot writes it. 50.5 is still refused. */
final class WholeNumbers extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;
  private static final Set<Class<?>> TYPES =
      Set.of(
          byte.class,
          Byte.class,
          byte[].class,
          short.class,
          Short.class,
          short[].class,
          int.class,
          Integer.class,
          int[].class,
          long.class,
          Long.class,
          long[].class,
          BigInteger.class,
          AtomicInteger.class,
          AtomicLong.class,
          OptionalInt.class,
          OptionalLong.class);

  private WholeNumbers(JsonDeserializer<?> numbers) {
    super(numbers);
  }

  static Module module() {
    return Mappers.wrapReaders(TYPES::contains, WholeNumbers::new);
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> numbers) {
    return new WholeNumbers(numbers);
  }

  @Override
  public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
    if (!json.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && !json.isExpectedStartArrayToken()) {
      return super.deserialize(json, context);
    }
    TokenBuffer whole = context.bufferForInputBuffering(json);
    if (json.isExpectedStartArrayToken()) {
      whole.writeStartArray();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        copy(json, whole);
      }
      whole.writeEndArray();
    } else {
      copy(json, whole);
    }
    return super.deserialize(whole.asParserOnFirstToken(), context);
  }

  private static void copy(JsonParser json, TokenBuffer whole) throws IOException {
    // From 2^53 on, the sender's floating point may have rounded the number already.
    if (json.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
        && Math.abs(json.getDoubleValue()) < ValueGenerator.SAFE_INTEGERS
        && json.getDecimalValue().compareTo(BigDecimal.valueOf((long) json.getDoubleValue()))
            == 0) {
      whole.writeNumber((long) json.getDoubleValue());
    } else {
      whole.copyCurrentStructure(json);
    }
  }
}
