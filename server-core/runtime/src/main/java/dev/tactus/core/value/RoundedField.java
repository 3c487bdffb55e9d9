package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import dev.tactus.api.Precision;
import dev.tactus.spi.Rounding;
import java.util.List;

/** Writes a field that has a {@link Precision}. */
final class RoundedField extends BeanPropertyWriter {
  private static final long serialVersionUID = 1;

  final transient Rounding rounding;

  private RoundedField(BeanPropertyWriter field, PropertyName name, Rounding rounding) {
    super(field, name);
    this.rounding = rounding;
  }

  static Module module() {
    return new SimpleModule()
        .setSerializerModifier(
            new BeanSerializerModifier() {
              @Override
              public List<BeanPropertyWriter> changeProperties(
                  SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> all) {
                all.replaceAll(field -> withPrecision(field, bean));
                return all;
              }
            });
  }

  private static BeanPropertyWriter withPrecision(BeanPropertyWriter field, BeanDescription bean) {
    Precision own = field.getAnnotation(Precision.class);
    Precision precision = own != null ? own : bean.getClassAnnotations().get(Precision.class);
    if (precision == null || field.getClass() != BeanPropertyWriter.class) {
      return field;
    }
    try {
      return new RoundedField(field, field.getFullName(), Rounding.to(precision.value()));
    } catch (IllegalArgumentException bad) {
      String name = bean.getBeanClass().getSimpleName() + "." + field.getName();
      throw new BadValueException(name + ": " + bad.getMessage(), bad);
    }
  }

  /** Jackson calls this to give the field a prefix. */
  @Override
  protected BeanPropertyWriter _new(PropertyName name) {
    return new RoundedField(this, name, rounding);
  }

  @Override
  public void serializeAsField(Object bean, JsonGenerator json, SerializerProvider provider)
      throws Exception {
    Rounding outer = setRounding(json, rounding);
    super.serializeAsField(bean, json, provider);
    setRounding(json, outer);
  }

  @Override
  public void serializeAsElement(Object bean, JsonGenerator json, SerializerProvider provider)
      throws Exception {
    Rounding outer = setRounding(json, rounding);
    super.serializeAsElement(bean, json, provider);
    setRounding(json, outer);
  }

  /** Returns the rounding that was set before. */
  private static Rounding setRounding(JsonGenerator json, Rounding next) {
    if (json instanceof ValueGenerator ours
        && ours.encoding().audience != Encoding.Audience.SERVER) {
      Rounding last = ours.encoding().rounding;
      ours.encoding().rounding = next;
      return last;
    }
    return Rounding.NONE;
  }
}
