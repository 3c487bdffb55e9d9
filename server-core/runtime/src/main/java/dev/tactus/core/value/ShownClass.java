package dev.tactus.core.value;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the JSON of a class's instances is made from, for code that reads them without printing
 * them.
 *
 * @param fields in their order in the JSON; none unless the form is {@link Form#FIELDS}
 */
public record ShownClass(Form form, List<ShownField> fields) {
  public enum Form {
    FIELDS,
    MAP,
    COLLECTION,
    ARRAY,
    OPTIONAL,
    /** A {@link JsonNode}. */
    TREE,
    /** An enum that is shown as its name. */
    ENUM,
    /** Only the JSON writer knows. */
    CUSTOM,
    /** As {@link #CUSTOM}, and it also depends on the type that the instance is declared as. */
    POLYMORPHIC
  }

  /** These only choose, name and order the fields, which Jackson has done by the time we ask. */
  private static final Set<Class<?>> HARMLESS =
      Set.of(JsonProperty.class, JsonIgnore.class, JsonCreator.class, JsonPropertyOrder.class);

  static ShownClass of(Class<?> type, ObjectMapper mapper) {
    if (JsonNode.class.isAssignableFrom(type)) {
      return of(Form.TREE);
    }
    Set<Class<?>> annotations = jacksonAnnotationsOf(type);
    if (annotations.contains(JsonTypeInfo.class)) {
      return of(Form.POLYMORPHIC);
    } else if (Enum.class.isAssignableFrom(type)) {
      return of(annotations.isEmpty() ? Form.ENUM : Form.CUSTOM);
    } else if (!HARMLESS.containsAll(annotations)) {
      return of(Form.CUSTOM);
    } else if (type.isArray()) {
      return of(type == byte[].class || type == char[].class ? Form.CUSTOM : Form.ARRAY);
    } else if (Map.class.isAssignableFrom(type)) {
      return of(Form.MAP);
    } else if (Collection.class.isAssignableFrom(type)) {
      return of(Form.COLLECTION);
    }
    return type == Optional.class ? of(Form.OPTIONAL) : ofBean(type, mapper);
  }

  private static ShownClass of(Form form) {
    return new ShownClass(form, List.of());
  }

  private static ShownClass ofBean(Class<?> type, ObjectMapper mapper) {
    JsonSerializer<Object> writer;
    try {
      writer = mapper.getSerializerProviderInstance().findValueSerializer(type);
    } catch (JsonMappingException notData) {
      return of(Form.CUSTOM); // The JSON writer will refuse it, and say why.
    }
    if (writer.getClass() != BeanSerializer.class) {
      return of(Form.CUSTOM);
    }
    List<ShownField> fields = new ArrayList<>();
    writer
        .properties()
        .forEachRemaining(field -> fields.add(new ShownField((BeanPropertyWriter) field)));
    boolean repeatsName = fields.stream().map(ShownField::name).distinct().count() < fields.size();
    return repeatsName ? of(Form.CUSTOM) : new ShownClass(Form.FIELDS, List.copyOf(fields));
  }

  /** Those on the class, its supertypes, and their fields and methods. */
  private static Set<Class<?>> jacksonAnnotationsOf(Class<?> type) {
    return ClassUtil.findRawSuperTypes(type, Object.class, true).stream()
        .filter(owner -> !Mappers.isOfJdk(owner))
        .flatMap(ShownClass::partsOf)
        .flatMap(element -> Stream.of(element.getDeclaredAnnotations()))
        .map(Annotation::annotationType)
        .filter(
            annotation ->
                annotation.isAnnotationPresent(JacksonAnnotation.class)
                    || annotation.isAnnotationPresent(JacksonAnnotationsInside.class))
        .collect(Collectors.toSet());
  }

  private static Stream<AnnotatedElement> partsOf(Class<?> type) {
    return Stream.concat(
        Stream.of(type),
        Stream.concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods())));
  }
}
