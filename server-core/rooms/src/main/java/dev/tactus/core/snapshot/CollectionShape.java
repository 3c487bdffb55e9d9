package dev.tactus.core.snapshot;

import static java.lang.invoke.MethodType.methodType;

import dev.tactus.core.mend.jdk.LinkedConcurrentMap;
import dev.tactus.core.mend.jdk.LinkedHashtable;
import dev.tactus.core.mend.jdk.LinkedIdentityMap;
import dev.tactus.core.mend.jdk.LinkedWeakMap;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One of the JDK's mutable collections or maps, or a game's subclass of one. The parts are the
 * subclass's fields, then one setting such as the comparator, then the elements in their order. A
 * map's keys and values alternate.
 */
final class CollectionShape extends ObjectShape {
  static final Set<Class<?>> BASES =
      Set.of(
          ArrayList.class,
          LinkedList.class,
          ArrayDeque.class,
          Vector.class,
          Stack.class,
          PriorityQueue.class,
          CopyOnWriteArrayList.class,
          ConcurrentLinkedQueue.class,
          ConcurrentLinkedDeque.class,
          HashSet.class,
          LinkedHashSet.class,
          TreeSet.class,
          ConcurrentSkipListSet.class,
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          EnumMap.class,
          Hashtable.class,
          IdentityHashMap.class,
          WeakHashMap.class,
          ConcurrentHashMap.class,
          ConcurrentSkipListMap.class,
          LinkedHashtable.class,
          LinkedIdentityMap.class,
          LinkedWeakMap.class,
          LinkedConcurrentMap.class);

  /** The index of the setting among the parts. */
  final int setting;

  final boolean isMap;

  private final Class<?> base;
  private final MethodHandle clear;
  private final MethodHandle insert;

  CollectionShape(Class<?> type, Class<?> base) throws ReflectiveOperationException {
    super(type, base, constructorOf(base));
    this.base = base;
    this.setting = fields.size();
    this.isMap = Map.class.isAssignableFrom(base);
    this.clear = inherited("clear", methodType(void.class));
    if (isSorted(base)) {
      insert =
          isMap
              ? inherited("putAll", methodType(void.class, Map.class))
              : inherited("addAll", methodType(boolean.class, Collection.class));
    } else {
      insert =
          isMap
              ? inherited("put", methodType(Object.class, Object.class, Object.class))
              : inherited("add", methodType(boolean.class, Object.class));
    }
  }

  private static boolean isSorted(Class<?> base) {
    return SortedMap.class.isAssignableFrom(base) || SortedSet.class.isAssignableFrom(base);
  }

  private static Constructor<?> constructorOf(Class<?> base) throws NoSuchMethodException {
    if (base == LinkedHashMap.class) {
      return base.getConstructor(int.class, float.class, boolean.class);
    } else if (base == EnumMap.class) {
      return base.getConstructor(Class.class);
    } else if (base == PriorityQueue.class) {
      return base.getConstructor(SortedSet.class);
    }
    return isSorted(base) ? base.getConstructor(Comparator.class) : base.getConstructor();
  }

  /** The base's own method, since a subclass's override has had its effects already. */
  private MethodHandle inherited(String name, MethodType signature)
      throws ReflectiveOperationException {
    if (type == base) {
      return MethodHandles.publicLookup().findVirtual(base, name, signature);
    }
    Class<?> child = type;
    while (child.getSuperclass() != base) {
      child = child.getSuperclass();
    }
    return MethodHandles.privateLookupIn(child, MethodHandles.lookup())
        .findSpecial(base, name, signature, child);
  }

  @Override
  @Nullable Object[] partsOf(Object object) throws Throwable {
    int size = isMap ? 2 * ((Map<?, ?>) object).size() : ((Collection<?>) object).size();
    @Nullable Object[] parts = fieldValues(object, 1 + size);
    parts[setting] = settingOf(object);
    int next = setting + 1;
    if (object instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        parts[next++] = entry.getKey();
        parts[next++] = entry.getValue();
      }
    } else {
      System.arraycopy(((Collection<?>) object).toArray(), 0, parts, next, size);
    }
    return parts;
  }

  private @Nullable Object settingOf(Object object) throws IOException {
    if (object instanceof LinkedHashMap<?, ?> map) {
      return type == base ? reordersOnAccess(map) : SerialForm.of(map).isAccessOrdered();
    } else if (object instanceof EnumMap<?, ?> map) {
      return map.isEmpty()
          ? SerialForm.of(map).firstEnum()
          : map.keySet().iterator().next().getDeclaringClass();
    } else if (object instanceof SortedMap<?, ?> map) {
      return map.comparator();
    } else if (object instanceof SortedSet<?> set) {
      return set.comparator();
    }
    return object instanceof PriorityQueue<?> queue ? queue.comparator() : null;
  }

  /** No method tells this, so it is tried on a copy. */
  @SuppressWarnings({"unchecked", "NonApiType"}) // The copy is emptied, and Map has no clone.
  private static boolean reordersOnAccess(LinkedHashMap<?, ?> map) {
    Map<Integer, Integer> copy = (Map<Integer, Integer>) map.clone();
    copy.clear();
    copy.put(1, 1);
    copy.put(2, 2);
    copy.put(1, 1);
    return copy.keySet().iterator().next() == 2;
  }

  @Override
  boolean needs(int part) {
    return base == PriorityQueue.class ? part >= setting : part == setting;
  }

  @Override
  Object create(@Nullable Object[] parts) throws ReflectiveOperationException {
    if (base == LinkedHashMap.class) {
      return constructor.newInstance(16, 0.75f, parts[setting]);
    } else if (base == PriorityQueue.class) {
      return constructor.newInstance(new GivenSet(parts));
    }
    return constructor.getParameterCount() == 0
        ? constructor.newInstance()
        : constructor.newInstance(parts[setting]);
  }

  @Override
  void fill(Object object, @Nullable Object[] parts) throws Throwable {
    if (base == PriorityQueue.class) {
      return;
    }
    clear.invoke(object);
    if (isSorted(base)) {
      insert.invoke(object, isMap ? new GivenMap(parts) : new GivenSet(parts));
    } else if (isMap) {
      for (int i = setting + 1; i < parts.length; i += 2) {
        insert.invoke(object, parts[i], parts[i + 1]);
      }
    } else {
      for (int i = setting + 1; i < parts.length; i++) {
        insert.invoke(object, parts[i]);
      }
    }
    requireAll(object, parts.length);
  }

  /** Puts the elements in the order of the comparator, which another build may have changed. */
  @SuppressWarnings("unchecked") // What it held goes back in.
  void sortAgain(Object object, int parts) throws Throwable {
    if (object instanceof SortedMap<?, ?> map) {
      // A copy that isn't sorted makes the map compare its keys again.
      IdentityHashMap<Object, Object> entries = new IdentityHashMap<>();
      map.forEach(entries::put);
      clear.invoke(map);
      insert.invoke(map, entries);
    } else if (object instanceof SortedSet || object instanceof PriorityQueue) {
      Collection<Object> collection = (Collection<Object>) object;
      List<Object> elements = new ArrayList<>(collection);
      collection.clear();
      collection.addAll(elements);
    }
    requireAll(object, parts);
  }

  private void requireAll(Object object, int parts) {
    int size = isMap ? 2 * ((Map<?, ?>) object).size() : ((Collection<?>) object).size();
    if (size != parts - setting - 1) {
      throw new SnapshotException("two of its keys or elements have become equal");
    }
  }

  @SuppressWarnings("unchecked") // It only ever sees the elements that it was saved with.
  private @Nullable Comparator<Object> comparatorOf(@Nullable Object[] parts) {
    return (Comparator<Object>) parts[setting];
  }

  /**
   * The saved elements, posing as a sorted set. A tree or a heap takes those as they come, so it
   * keeps its order even if an element has changed since it was added, or isn't complete yet.
   */
  @SuppressWarnings("serial")
  private final class GivenSet extends TreeSet<Object> {
    private final List<Object> elements;

    GivenSet(@Nullable Object[] parts) {
      super(comparatorOf(parts));
      elements = Arrays.asList(parts).subList(setting + 1, parts.length);
    }

    @Override
    public int size() {
      return elements.size();
    }

    @Override
    public Iterator<Object> iterator() {
      return elements.iterator();
    }
  }

  /** As {@link GivenSet}, for a sorted map. */
  @SuppressWarnings("serial")
  private final class GivenMap extends TreeMap<Object, Object> {
    private final List<Map.Entry<Object, Object>> entries = new ArrayList<>();

    GivenMap(@Nullable Object[] parts) {
      super(comparatorOf(parts));
      for (int i = setting + 1; i < parts.length; i += 2) {
        entries.add(new AbstractMap.SimpleEntry<>(parts[i], parts[i + 1]));
      }
    }

    @Override
    public int size() {
      return entries.size();
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public int size() {
          return entries.size();
        }

        @Override
        public Iterator<Map.Entry<Object, Object>> iterator() {
          return entries.iterator();
        }
      };
    }
  }
}
