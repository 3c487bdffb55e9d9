package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.mend.MendingLoader;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects in a plugin's {@code static final} fields, which a game may compare with {@code ==}.
 * One is named {@code Class#FIELD}, and one inside it, such as a card of a deck, {@code
 * Class#FIELD@number}. Safe on any thread.
 */
final class Constants {
  private static final int MOST_INSIDE_ONE = 100_000;

  private final Shapes shapes;
  private final Set<Class<?>> indexed = ConcurrentHashMap.newKeySet();

  /** How many of each loader's initialised classes have been indexed. */
  private final Map<MendingLoader, Integer> loaders = new ConcurrentHashMap<>();

  // Each is replaced whole, so that the snapshots of many rooms read them without a lock.
  private volatile IdentityHashMap<Object, String> names = new IdentityHashMap<>();
  private volatile Map<String, Object> objects = Map.of();

  Constants(Shapes shapes, ClassLoader loader) {
    this.shapes = shapes;
    watch(loader);
  }

  static boolean isInside(String origin) {
    return origin.indexOf('@') >= 0;
  }

  @Nullable String nameOf(Object object) {
    return names.get(object);
  }

  /** Initialises the constant's class, as the game did before it had the constant. */
  @Nullable Object find(String name) {
    if (!objects.containsKey(name)) {
      shapes.find(name.replaceFirst("#.*", "")).ifPresent(owner -> index(List.of(owner)));
    }
    return objects.get(name);
  }

  /**
   * Indexes these classes, which are initialised, and those that the plugin's loader has seen
   * initialised since the last call. Returns whether it found any new constant.
   */
  boolean index(Collection<Class<?>> initialised) {
    List<Class<?>> owners = new ArrayList<>(initialised);
    owners.removeIf(owner -> indexed.contains(owner) || !Shapes.isGames(owner));
    owners.forEach(owner -> watch(owner.getClassLoader()));
    if (owners.isEmpty() && loaders.entrySet().stream().noneMatch(Constants::hasMore)) {
      return false;
    }
    return indexNew(owners);
  }

  private void watch(ClassLoader loader) {
    if (loader instanceof MendingLoader mending) {
      loaders.putIfAbsent(mending, 0);
    }
  }

  private static boolean hasMore(Map.Entry<MendingLoader, Integer> seen) {
    return seen.getKey().initialised().size() > seen.getValue();
  }

  private synchronized boolean indexNew(List<Class<?>> given) {
    Map<MendingLoader, List<Class<?>>> ofLoaders = new HashMap<>();
    loaders.keySet().forEach(loader -> ofLoaders.put(loader, List.copyOf(loader.initialised())));
    List<Class<?>> owners =
        Stream.concat(ofLoaders.values().stream().flatMap(List::stream), given.stream())
            .distinct()
            .filter(owner -> !indexed.contains(owner))
            .toList();
    Map<String, Object> found = new LinkedHashMap<>();
    owners.forEach(owner -> constantsOf(owner, found));
    if (!found.isEmpty()) {
      IdentityHashMap<Object, String> allNames = new IdentityHashMap<>(names);
      found.forEach((name, object) -> allNames.merge(object, name, Constants::better));
      found.putAll(objects);
      objects = found;
      names = allNames;
    }
    indexed.addAll(owners);
    ofLoaders.forEach((loader, classes) -> loaders.put(loader, classes.size()));
    return !found.isEmpty();
  }

  /** A field's own name outlasts a number, and the choice doesn't depend on which came first. */
  private static String better(String one, String other) {
    return Comparator.comparing(Constants::isInside)
                .thenComparing(String::compareTo)
                .compare(one, other)
            <= 0
        ? one
        : other;
  }

  private void constantsOf(Class<?> owner, Map<String, Object> found) {
    try {
      for (Field field : owner.getDeclaredFields()) {
        int modifiers = field.getModifiers();
        if (Modifier.isStatic(modifiers) && Modifier.isFinal(modifiers) && !field.isSynthetic()) {
          field.setAccessible(true);
          Object value = field.get(null);
          if (value != null && !Literals.isImmutable(value)) {
            add(owner.getName() + "#" + field.getName(), value, found);
          }
        }
      }
    } catch (IllegalAccessException | LinkageError | RuntimeException unreadable) {
      // A library's class may name types that it doesn't bring. Its constants are saved as copies.
    }
  }

  private void add(String name, Object value, Map<String, Object> found)
      throws IllegalAccessException {
    List<@Nullable Object> ofEnum = new ArrayList<>();
    if (value instanceof Enum && Shapes.isGames(value.getClass())) {
      for (Field field : Shape.fieldsOf(value.getClass(), Enum.class)) {
        ofEnum.add(field.get(value));
      }
    }
    GraphWalker walker = new GraphWalker(shapes, Origins.NONE, Set.of());
    walker.survey(value, ofEnum, MOST_INSIDE_ONE, field -> false);
    for (Node node : walker.nodes) {
      Object object = requireNonNull(node.object);
      if (!(object instanceof Enum || object instanceof Class || isSharedByJdk(node))) {
        if (node.id == 0) {
          found.put(name, object);
        } else if (node.shape != null) {
          found.put(name + "@" + node.id, object);
        }
      }
    }
  }

  /** Any code may get the same empty list or Optional from the JDK, so it is nobody's constant. */
  private static boolean isSharedByJdk(Node node) {
    return node.shape != null && Shapes.isJdks(node.shape.type) && node.parts.length == 0;
  }
}
