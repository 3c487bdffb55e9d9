package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleAbstractTypeResolver;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import dev.tactus.core.mend.jdk.LinkedConcurrentMap;
import dev.tactus.core.mend.jdk.LinkedHashtable;
import dev.tactus.core.mend.jdk.LinkedIdentityMap;
import dev.tactus.core.mend.jdk.LinkedWeakMap;
import java.io.IOException;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the order of maps and sets from depending on a hash. One that has no order of its own is
 * written sorted, and each is read into a collection that keeps the order of the JSON.
 */
final class Ordering extends BeanSerializerModifier {
  private static final long serialVersionUID = 1;

  private static final Map<Class<?>, Class<?>> LINKED =
      Map.of(
          Set.class, LinkedHashSet.class,
          AbstractSet.class, LinkedHashSet.class,
          HashSet.class, LinkedHashSet.class,
          AbstractMap.class, LinkedHashMap.class,
          HashMap.class, LinkedHashMap.class,
          ConcurrentMap.class, LinkedConcurrentMap.class,
          ConcurrentHashMap.class, LinkedConcurrentMap.class,
          Hashtable.class, LinkedHashtable.class,
          IdentityHashMap.class, LinkedIdentityMap.class,
          WeakHashMap.class, LinkedWeakMap.class);

  private Ordering() {}

  static Module module() {
    SimpleModule module = new SimpleModule().setSerializerModifier(new Ordering());
    module.setAbstractTypes(
        new SimpleAbstractTypeResolver() {
          @Override
          public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
            Class<?> linked = LINKED.get(type.getRawClass());
            return linked == null ? null : config.constructSpecializedType(type, linked);
          }
        });
    return module;
  }

  /** Whether a map or collection iterates in an order that it was given, or that it sorts by. */
  static boolean hasOrder(Object container) {
    if (container instanceof ConcurrentHashMap) {
      return false; // Its linked subclass keeps an order only in a room.
    }
    if (container instanceof LinkedHashMap
        || container instanceof EnumMap
        || container instanceof EnumSet
        || container instanceof CopyOnWriteArraySet
        || !Mappers.isOfJdk(container.getClass())) {
      return true;
    }
    // A wrapper, such as an unmodifiable one, passes on the spliterator of what it wraps.
    Object members = container instanceof Map<?, ?> map ? map.keySet() : container;
    return !(members instanceof Set<?> set)
        || set.spliterator().hasCharacteristics(Spliterator.ORDERED);
  }

  private static boolean mustSort(Object container, Encoding encoding) {
    return encoding.sorts
        ? !(container instanceof SortedMap || container instanceof SortedSet)
        : !hasOrder(container);
  }

  @Override
  public JsonSerializer<?> modifyCollectionSerializer(
      SerializationConfig config,
      CollectionType type,
      BeanDescription bean,
      JsonSerializer<?> own) {
    return type.isTypeOrSubTypeOf(Set.class) ? new WrappedSerializer(own, Ordering::writeSet) : own;
  }

  @Override
  public JsonSerializer<?> modifyMapSerializer(
      SerializationConfig config, MapType type, BeanDescription bean, JsonSerializer<?> own) {
    return new WrappedSerializer(
        own, (map, json, provider, rest) -> rest.write(arrange((Map<?, ?>) map, json, provider)));
  }

  private static void writeSet(
      Object set, ValueGenerator json, SerializerProvider provider, WrappedSerializer.Rest rest)
      throws IOException {
    if (((Set<?>) set).size() < 2 || !mustSort(set, json.encoding())) {
      rest.write(set);
      if (set instanceof SortedSet) {
        json.trace(set);
      }
      return;
    }
    List<String> members = new ArrayList<>();
    for (Object member : (Set<?>) set) {
      members.add(json.textOf(part -> provider.defaultSerializeValue(member, part)));
    }
    Collections.sort(members);
    json.writeRawValue("[" + String.join(",", members) + "]");
    json.trace(set);
  }

  /** The map in the order to write it in, with no two keys that have the same name in JSON. */
  private static Map<?, ?> arrange(Map<?, ?> map, ValueGenerator json, SerializerProvider provider)
      throws IOException {
    if (map.size() < 2) {
      return map;
    }
    boolean sorts = mustSort(map, json.encoding());
    if (hasSimpleKeys(map)) {
      Map<?, ?> arranged = sorts ? new TreeMap<>(map) : map;
      if (arranged.size() == map.size()) {
        return arranged;
      }
    }
    Map<String, Map.Entry<?, ?>> byName = sorts ? new TreeMap<>() : new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      byName.put(
          json.textOf(part -> writeKeyAlone(entry.getKey(), part, provider)),
          new AbstractMap.SimpleEntry<>(entry));
    }
    if (byName.size() < map.size()) {
      json.encoding().refuseOrNote("has keys that are equal as JSON", "of which one is sent");
    }
    Map<Object, Object> arranged = new LinkedHashMap<>();
    byName.values().forEach(entry -> arranged.put(entry.getKey(), entry.getValue()));
    return arranged;
  }

  /** Whether all keys are of one class that has a natural order, as strings and numbers do. */
  private static boolean hasSimpleKeys(Map<?, ?> map) {
    Object first = map.keySet().iterator().next();
    for (Object key : map.keySet()) {
      if (!(key instanceof Comparable) || key.getClass() != first.getClass()) {
        return false;
      }
    }
    return true;
  }

  private static void writeKeyAlone(
      @Nullable Object key, JsonGenerator json, SerializerProvider provider) throws IOException {
    JsonSerializer<Object> names =
        key == null
            ? provider.getDefaultNullKeySerializer()
            : provider.findKeySerializer(key.getClass(), null);
    json.writeStartObject();
    names.serialize(key, json, provider);
    json.writeNull();
    json.writeEndObject();
  }
}
