package dev.tactus.core.value;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.VirtualAnnotatedMember;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.VirtualBeanPropertyWriter;
import com.fasterxml.jackson.databind.util.SimpleBeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes sealed types plain data. A value of one is written with its class's simple name in the
 * field {@code @type}. A value without that field is read as the one class that its fields fit.
 */
public final class SealedTypes {
  public static final String TAG = "@type";

  private SealedTypes() {}

  static Module module() {
    return new SimpleModule()
        .setSerializerModifier(
            new BeanSerializerModifier() {
              @Override
              public List<BeanPropertyWriter> orderProperties(
                  SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> all) {
                if (isInSealedFamily(bean.getBeanClass())
                    && !bean.getClassAnnotations().has(JsonTypeInfo.class)
                    && bean.findExpectedFormat().getShape() != JsonFormat.Shape.ARRAY) {
                  all.add(0, Tag.of(config, bean));
                }
                return all;
              }
            })
        .setDeserializerModifier(
            new BeanDeserializerModifier() {
              @Override
              public BeanDeserializerBuilder updateBuilder(
                  DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder own) {
                if (isInSealedFamily(bean.getBeanClass())) {
                  own.addIgnorable(TAG); // An asset's unknown fields are mistakes.
                }
                return own;
              }

              @Override
              public JsonDeserializer<?> modifyDeserializer(
                  DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> own) {
                boolean isPlain =
                    own instanceof AbstractDeserializer
                        || (own instanceof BeanDeserializer && !bean.getType().isAbstract());
                return isPlain
                        && isSealed(bean.getBeanClass())
                        && !bean.getClassAnnotations().has(JsonTypeInfo.class)
                    ? new Reader(own, bean.getType())
                    : own;
              }
            });
  }

  private static boolean isSealed(Class<?> type) {
    return type.isSealed() && !type.isEnum() && !Mappers.isOfJdk(type);
  }

  private static boolean isInSealedFamily(Class<?> type) {
    return isSealed(type)
        || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .anyMatch(SealedTypes::isInSealedFamily);
  }

  /** The classes that a value of this type may have. */
  private static Stream<Class<?>> classesOf(Class<?> type) {
    boolean isConcrete = type.isEnum() || !Modifier.isAbstract(type.getModifiers());
    return Stream.concat(
        isConcrete ? Stream.of(type) : Stream.empty(),
        isSealed(type)
            ? Stream.of(type.getPermittedSubclasses()).flatMap(SealedTypes::classesOf)
            : Stream.empty());
  }

  private static final class Tag extends VirtualBeanPropertyWriter {
    private static final long serialVersionUID = 1;

    private Tag(BeanPropertyDefinition field, BeanDescription bean, JavaType text) {
      super(field, bean.getClassAnnotations(), text);
    }

    static Tag of(SerializationConfig config, BeanDescription bean) {
      JavaType text = config.constructType(String.class);
      AnnotatedMember field =
          new VirtualAnnotatedMember(bean.getClassInfo(), bean.getBeanClass(), TAG, text);
      return new Tag(SimpleBeanPropertyDefinition.construct(config, field), bean, text);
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
    private final transient List<Class<?>> classes;

    Reader(JsonDeserializer<?> own, JavaType type) {
      super(own);
      this.type = type;
      this.classes = classesOf(type.getRawClass()).distinct().toList();
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> own) {
      return new Reader(own, type);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
      TokenBuffer value = context.bufferAsCopyOfValue(json);
      JsonParser scan = value.asParserOnFirstToken();
      if (!scan.isExpectedStartObjectToken()) {
        return readAsAny(value, context);
      }
      String tag = null;
      Set<String> fields = new HashSet<>();
      for (String name = scan.nextFieldName(); name != null; name = scan.nextFieldName()) {
        scan.nextToken();
        if (name.equals(TAG)) {
          tag = scan.getText();
        } else {
          fields.add(name);
        }
        scan.skipChildren();
      }
      List<Class<?>> fitting = fitting(tag, fields, context);
      return fitting.size() == 1
          ? read(value, readerOf(fitting.get(0), context), context)
          : misfit(context);
    }

    /** The classes with this name, or else with just these fields, or else with these and more. */
    private List<Class<?>> fitting(
        @Nullable String tag, Set<String> fields, DeserializationContext context)
        throws IOException {
      List<Class<?>> named =
          classes.stream().filter(one -> tag == null || one.getSimpleName().equals(tag)).toList();
      if (named.size() == 1) {
        return named;
      }
      List<Class<?>> exact = new ArrayList<>();
      List<Class<?>> wider = new ArrayList<>();
      for (Class<?> one : named) {
        Collection<Object> known = readerOf(one, context).getKnownPropertyNames();
        if (known != null && known.containsAll(fields)) {
          (known.size() == fields.size() ? exact : wider).add(one);
        }
      }
      // Before a class was sealed or had subclasses, each of its values was of the class itself.
      return exact.isEmpty() && tag == null && !type.isAbstract()
          ? List.of(type.getRawClass())
          : exact.isEmpty() ? wider : exact;
    }

    /** An enum's constant, for one, is a string, which has no place for a tag. */
    private Object readAsAny(TokenBuffer value, DeserializationContext context) throws IOException {
      for (Class<?> one : classes) {
        try {
          return read(value, readerOf(one, context), context);
        } catch (MismatchedInputException another) {
          // The value may still be of one of the other classes.
        }
      }
      return misfit(context);
    }

    private JsonDeserializer<?> readerOf(Class<?> one, DeserializationContext context)
        throws JsonMappingException {
      return type.hasRawClass(one)
          ? _delegatee
          : context.findContextualValueDeserializer(
              context.constructSpecializedType(type, one), null);
    }

    private static Object read(
        TokenBuffer value, JsonDeserializer<?> reader, DeserializationContext context)
        throws IOException {
      return reader.deserialize(FiniteNumbers.open(value.asParser(), context), context);
    }

    private Object misfit(DeserializationContext context) throws IOException {
      List<String> names = classes.stream().map(Class::getSimpleName).toList();
      throw new Misfit(context.getParser(), "needs \"" + TAG + "\" to be one of " + names);
    }
  }
}
