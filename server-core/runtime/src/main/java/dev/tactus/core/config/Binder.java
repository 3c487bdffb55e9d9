package dev.tactus.core.config;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.tactus.api.Secret;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a section of the conf into a record, or says which key is wrong and why. */
public final class Binder {
  private final ObjectMapper mapper;

  /** Relative paths start at {@code home}. A binder keeps the classes it has bound loaded. */
  public Binder(Path home) {
    JsonMapper.Builder builder =
        JsonMapper.builder()
            .typeFactory(TypeFactory.createDefaultInstance())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .addModule(Scalars.module(home));
    for (Class<?> type : List.of(List.class, Set.class, Map.class)) {
      JsonSetter.Value empty = JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY, Nulls.FAIL);
      builder.withConfigOverride(type, override -> override.setSetterInfo(empty));
    }
    mapper = builder.build();
  }

  /**
   * Binds the section whose dotted name is {@code key}.
   *
   * @param otherKeys keys that the section may also have, which the caller has already removed
   */
  public <T> T bind(JsonNode section, Class<T> type, String key, String... otherKeys) {
    checkKeys(section, mapper.constructType(type), key, otherKeys);
    try {
      return mapper.treeToValue(section, type);
    } catch (JsonMappingException wrong) {
      throw explain(wrong, section, key);
    } catch (JsonProcessingException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** Runs before binding. Otherwise a mistyped key would be reported as a missing one. */
  private void checkKeys(JsonNode node, JavaType type, String key, String... otherKeys) {
    if (type.isRecordType()) {
      Map<String, JavaType> known =
          keysOf(type)
              .collect(
                  Collectors.toMap(
                      BeanPropertyDefinition::getName, BeanPropertyDefinition::getPrimaryType));
      for (Map.Entry<String, JsonNode> entry : node.properties()) {
        JavaType inner = known.get(entry.getKey());
        if (inner == null) {
          List<String> names =
              Stream.concat(known.keySet().stream(), Stream.of(otherKeys)).toList();
          throw Spelling.unknownKey(key, entry.getKey(), names);
        }
        checkKeys(entry.getValue(), inner, join(key, entry.getKey()));
      }
    } else if (type.isMapLikeType()) {
      node.forEachEntry((name, value) -> checkKeys(value, type.getContentType(), join(key, name)));
    } else if (type.isCollectionLikeType() && node.isArray()) {
      node.forEach(item -> checkKeys(item, type.getContentType(), key));
    }
  }

  private Stream<BeanPropertyDefinition> keysOf(JavaType type) {
    return mapper.getDeserializationConfig().introspect(type).findProperties().stream()
        .filter(key -> !type.isRecordType() || key.hasConstructorParameter());
  }

  /** The reverse of {@link #bind}, with null for each secret. */
  public ObjectNode describe(Object record) {
    ObjectNode section = mapper.valueToTree(record);
    blankSecrets(section, record.getClass());
    return section;
  }

  /** Puts null in place of each value that {@code type} marks {@link Secret}. */
  public void blankSecrets(JsonNode section, Class<?> type) {
    blankSecrets(section, mapper.constructType(type));
  }

  private void blankSecrets(JsonNode node, JavaType type) {
    if (type.isMapLikeType() || (type.isContainerType() && node.isArray())) {
      node.forEach(value -> blankSecrets(value, type.getContentType()));
    } else if (type.isContainerType()) {
      blankSecrets(node, type.getContentType()); // A single value counts as a list of one.
    } else if (node instanceof ObjectNode section) {
      for (BeanPropertyDefinition key : keysOf(type).toList()) {
        if (isSecret(type, key)) {
          section.putNull(key.getName());
        } else {
          blankSecrets(section.path(key.getName()), key.getPrimaryType());
        }
      }
    }
  }

  private static boolean isSecret(JavaType owner, BeanPropertyDefinition key) {
    return owner.isRecordType()
        && Stream.of(owner.getRawClass().getRecordComponents())
            .filter(part -> part.getName().equals(key.getInternalName()))
            .anyMatch(part -> part.isAnnotationPresent(Secret.class));
  }

  private static ConfException explain(JsonMappingException wrong, JsonNode section, String root) {
    String key = root;
    JsonNode value = section;
    for (JsonMappingException.Reference step : wrong.getPath()) {
      if (step.getFieldName() != null) {
        key = join(key, step.getFieldName());
        value = value.path(step.getFieldName());
      } else if (value.isArray()) {
        value = value.path(step.getIndex());
      }
    }
    if (wrong instanceof UnrecognizedPropertyException unknown) {
      List<String> known = unknown.getKnownPropertyIds().stream().map(String::valueOf).toList();
      return new ConfException(
          "unknown key " + key + Spelling.hint("", unknown.getPropertyName(), known));
    }
    if (wrong instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      String found = value.isTextual() ? ", not '" + value.textValue() + "'" : "";
      return new ConfException(
          key + " must be " + Scalars.describe(mismatch.getTargetType()) + found);
    }
    Throwable refusal = wrong.getCause();
    String why =
        refusal == null ? wrong.getOriginalMessage() : String.valueOf(refusal.getMessage());
    // A record's constructor starts its message with the key, as in "port must be...".
    boolean startsWithKey = value.has(why.split(" ", 2)[0]);
    return new ConfException(startsWithKey || key.isEmpty() ? join(key, why) : key + ": " + why);
  }

  private static String join(String section, String key) {
    return section.isEmpty() ? key : section + "." + key;
  }
}
