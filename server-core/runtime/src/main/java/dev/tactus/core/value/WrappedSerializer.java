package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.ResolvableSerializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.IOException;

/** One of Jackson's serializers, with a step of our own around it. */
final class WrappedSerializer extends JsonSerializer<Object>
    implements ContextualSerializer, ResolvableSerializer {
  /** Jackson's own way to write a value. */
  interface Rest {
    void write(Object value) throws IOException;
  }

  interface Step {
    void write(Object value, ValueGenerator json, SerializerProvider provider, Rest rest)
        throws IOException;
  }

  private final JsonSerializer<Object> wrapped;
  private final Step step;

  @SuppressWarnings("unchecked") // It is given only the values that Jackson chose it for.
  WrappedSerializer(JsonSerializer<?> wrapped, Step step) {
    this.wrapped = (JsonSerializer<Object>) wrapped;
    this.step = step;
  }

  @Override
  public void serialize(Object value, JsonGenerator json, SerializerProvider provider)
      throws IOException {
    if (json instanceof ValueGenerator ours) {
      step.write(value, ours, provider, next -> wrapped.serialize(next, json, provider));
    } else {
      wrapped.serialize(value, json, provider);
    }
  }

  @Override
  public void serializeWithType(
      Object value, JsonGenerator json, SerializerProvider provider, TypeSerializer type)
      throws IOException {
    if (json instanceof ValueGenerator ours) {
      step.write(
          value, ours, provider, next -> wrapped.serializeWithType(next, json, provider, type));
    } else {
      wrapped.serializeWithType(value, json, provider, type);
    }
  }

  @Override
  public JsonSerializer<?> createContextual(SerializerProvider provider, BeanProperty property)
      throws JsonMappingException {
    return new WrappedSerializer(provider.handlePrimaryContextualization(wrapped, property), step);
  }

  @Override
  public void resolve(SerializerProvider provider) throws JsonMappingException {
    if (wrapped instanceof ResolvableSerializer resolvable) {
      resolvable.resolve(provider);
    }
  }

  @Override
  public JsonSerializer<Object> unwrappingSerializer(NameTransformer names) {
    return wrapped.unwrappingSerializer(names);
  }

  @Override
  public boolean isEmpty(SerializerProvider provider, Object value) {
    return wrapped.isEmpty(provider, value);
  }
}
