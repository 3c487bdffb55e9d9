package dev.tactus.core.snapshot;

import static dev.tactus.core.snapshot.LibraryShapes.ENTRIES;
import static dev.tactus.core.snapshot.LibraryShapes.KEYS;
import static dev.tactus.core.snapshot.LibraryShapes.LIST;
import static dev.tactus.core.snapshot.LibraryShapes.MAP;
import static dev.tactus.core.snapshot.LibraryShapes.SET;
import static dev.tactus.core.snapshot.LibraryShapes.UNSEEDED;
import static dev.tactus.core.snapshot.LibraryShapes.VALUES;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.MessageLiteOrBuilder;
import dev.tactus.core.mend.jdk.RoomRandom;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.time.Clock;
import java.util.AbstractCollection;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractQueue;
import java.util.AbstractSequentialList;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which classes a plugin's snapshots may hold, and the shape of each. Safe on any thread. */
final class Shapes {
  /** The JDK's values and collections, and the types that a lambda of a game's is made of. */
  private static final Pattern JDK_CLASSES =
      Pattern.compile(
          "java\\.(math|text|time(\\.\\w+)?|awt\\.geom|util(\\.(function|regex|random|concurrent(\\.\\w+)?))?)\\.[\\w$]+"
              + "|java\\.lang\\.(Object|Enum|Record|Number|Boolean|Character|Byte|Short|Integer|Long|Float|Double"
              + "|String.*|AbstractStringBuilder|CharSequence|Comparable|Iterable|Runnable|Math|StrictMath"
              + "|Throwable|StackTraceElement|\\w*Exception|invoke\\.SerializedLambda)"
              + "|java\\.awt\\.(Point|Dimension|Rectangle|Color)|java\\.net\\.URI|sun\\.util\\.calendar\\.ZoneInfo");

  /**
   * The node and its libraries, of which only the classes with a shape of their own can be saved.
   */
  private static final Pattern HOST_CLASSES =
      Pattern.compile(
          "(org\\.pf4j|org\\.slf4j|com\\.google\\.protobuf|com\\.fasterxml\\.jackson)\\..*"
              + "|dev\\.tactus\\.core\\.(?!mend\\.jdk\\.|snapshot\\.).*");

  private static final Set<Class<?>> STATELESS_BASES =
      Set.of(
          Object.class,
          Number.class,
          Clock.class,
          AbstractCollection.class,
          AbstractList.class,
          AbstractSequentialList.class,
          AbstractSet.class,
          AbstractQueue.class,
          AbstractMap.class);

  private final ClassLoader loader;
  private final Shape lambda = new LambdaShape(this);
  private final Shape jdkLambda = new SerialShape("jdk lambda", Object.class, this);
  private final Shape ofClass =
      SimpleShape.immutable(
          "class",
          Class.class,
          type -> new Object[] {load(type.getName()).getName()},
          parts -> load((String) requireNonNull(parts[0])));

  private final Map<String, Shape> special =
      Stream.of(
              LibraryShapes.BY_TYPE,
              LibraryShapes.BY_CLASS,
              List.of(LIST, SET, MAP, UNSEEDED, KEYS, VALUES, ENTRIES, lambda, jdkLambda, ofClass))
          .flatMap(List::stream)
          .collect(Collectors.toMap(shape -> shape.label.name(), shape -> shape));

  private final Map<Class<?>, Optional<Shape>> byClass = new ConcurrentHashMap<>();
  private final Map<String, Class<?>> loaded = new ConcurrentHashMap<>();

  Shapes(ClassLoader loader) {
    this.loader = loader;
  }

  /** Loads a class that a snapshot names, without initialising it. */
  Class<?> load(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new SnapshotException(
                    "a snapshot can't use the class " + StableNames.compilersName(name)));
  }

  Optional<Class<?>> find(String name) {
    try {
      Class<?> type = loaded.get(name);
      if (type == null) {
        String actual =
            StableNames.findClass(loader, name).orElseThrow(ClassNotFoundException::new);
        type = Class.forName(actual, false, loader);
        Class<?> element = type;
        while (element.isArray()) {
          element = element.getComponentType();
        }
        if (isJdks(element)
            && !element.isPrimitive()
            && !JDK_CLASSES.matcher(element.getName()).matches()) {
          return Optional.empty();
        }
        loaded.put(name, type);
      }
      return Optional.of(type);
    } catch (ClassNotFoundException | LinkageError absent) {
      return Optional.empty();
    }
  }

  static boolean isJdks(Class<?> type) {
    return type.getModule().isNamed();
  }

  /** Whether it is a class of the plugin, of a library that it bundles, or of the API. */
  static boolean isGames(Class<?> type) {
    return !isJdks(type)
        && !CollectionShape.BASES.contains(type)
        && !HOST_CLASSES.matcher(type.getName()).matches();
  }

  /** The shape of a label's name; null if there is none. */
  @Nullable Shape named(String name) {
    Shape shape = special.get(name);
    return shape != null ? shape : find(name).map(this::of).orElse(null);
  }

  /** Null if it can't be saved as it is. */
  @Nullable Shape ofObject(Object object) {
    if (object instanceof SerializedLambda replaced) {
      return replaced.getCapturingClass().startsWith("java/") ? jdkLambda : lambda;
    }
    return object.getClass() == RoomRandom.class && !((RoomRandom) object).isSeededInStep()
        ? UNSEEDED
        : of(object.getClass());
  }

  @Nullable Shape of(Class<?> type) {
    Optional<Shape> shape = byClass.get(type);
    if (shape == null) {
      try {
        shape = Optional.ofNullable(choose(type));
      } catch (ReflectiveOperationException | LinkageError unusable) {
        shape = Optional.empty();
      }
      byClass.putIfAbsent(type, shape);
    }
    return shape.orElse(null);
  }

  private @Nullable Shape choose(Class<?> type) throws ReflectiveOperationException {
    Optional<Shape> library =
        Stream.concat(
                LibraryShapes.BY_TYPE.stream().filter(shape -> shape.type.isAssignableFrom(type)),
                LibraryShapes.BY_CLASS.stream().filter(shape -> shape.type == type))
            .findFirst();
    if (library.isPresent()) {
      return library.get();
    } else if (type == Class.class) {
      return ofClass;
    } else if (type.isHidden()) {
      return !Serializable.class.isAssignableFrom(type) ? null : isJdks(type) ? jdkLambda : lambda;
    } else if (find(type.getName()).orElse(null) != type) {
      return null;
    } else if (Literals.isMutable(type)) {
      return LibraryShapes.ofLiteral(type);
    } else if (type.isArray()) {
      return LibraryShapes.ofArray(type.asSubclass(Object[].class));
    } else if (Enum.class.isAssignableFrom(type)) {
      return type.isEnum() ? LibraryShapes.ofEnum(type) : of(type.getSuperclass());
    } else if (MessageLiteOrBuilder.class.isAssignableFrom(type)) {
      return LibraryShapes.ofProtobuf(type);
    } else if (type.getName()
        .matches("java\\.util\\.ImmutableCollections\\$(List|SubList|Set|Map)[\\dN]*")) {
      return List.class.isAssignableFrom(type)
          ? LIST
          : Set.class.isAssignableFrom(type) ? SET : MAP;
    }
    return type.isInterface() ? null : byBase(type);
  }

  private @Nullable Shape byBase(Class<?> type) throws ReflectiveOperationException {
    Class<?> base = type;
    while (isGames(base)) {
      base = base.getSuperclass();
    }
    if (base == Record.class) {
      return new RecordShape(type);
    } else if (CollectionShape.BASES.contains(base)) {
      return new CollectionShape(type, base);
    } else if (STATELESS_BASES.contains(base) && !isMendersView(type)) {
      return new ObjectShape(type, base, Object.class.getConstructor());
    }
    return isJdks(base) && Serializable.class.isAssignableFrom(base)
        ? new SerialShape(type.getName(), type, this)
        : null;
  }

  private static boolean isMendersView(Class<?> type) {
    return type.getPackage() == RoomRandom.class.getPackage() && type.getEnclosingClass() != null;
  }

  /**
   * What is saved in place of a view of the JDK's, such as a sublist. Null for any other object.
   */
  static @Nullable Object copyOf(Object object) {
    if (!isJdks(object.getClass()) && !isMendersView(object.getClass())) {
      return null;
    } else if (object instanceof Map<?, ?> map) {
      return new LinkedHashMap<>(map);
    } else if (object instanceof SortedSet<?> set) {
      return new TreeSet<>(set);
    } else if (object instanceof Set<?> set) {
      return new LinkedHashSet<>(set);
    } else if (object instanceof Map.Entry<?, ?> entry) {
      return new AbstractMap.SimpleImmutableEntry<>(entry);
    }
    return object instanceof Collection<?> collection ? new ArrayList<>(collection) : null;
  }
}
