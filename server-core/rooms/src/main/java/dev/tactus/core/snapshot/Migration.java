package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.tactus.core.mend.jdk.LinkedConcurrentMap;
import dev.tactus.core.mend.jdk.LinkedHashtable;
import dev.tactus.core.mend.jdk.LinkedIdentityMap;
import dev.tactus.core.mend.jdk.LinkedWeakMap;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fits the nodes that another build has saved to this build's classes, guided by the declared types
 * of the fields. It throws rather than lose or change a value.
 */
final class Migration {
  /** A match of format 1 has the JDK's own hash collections, whose order a replay can't repeat. */
  private static final Map<Class<?>, Class<?>> ORDERED =
      Map.of(
          HashMap.class, LinkedHashMap.class,
          HashSet.class, LinkedHashSet.class,
          Hashtable.class, LinkedHashtable.class,
          WeakHashMap.class, LinkedWeakMap.class,
          IdentityHashMap.class, LinkedIdentityMap.class,
          ConcurrentHashMap.class, LinkedConcurrentMap.class);

  /** What a field gets if its type is another kind of collection now, in order of preference. */
  private static final List<Class<?>> COLLECTIONS =
      List.of(
          ArrayList.class,
          LinkedHashSet.class,
          ArrayDeque.class,
          TreeSet.class,
          PriorityQueue.class,
          LinkedHashMap.class,
          TreeMap.class,
          LinkedConcurrentMap.class);

  private static final JavaType ANY = TypeFactory.unknownType();

  private record Pending(Node node, JavaType type) {}

  private final Shapes shapes;
  private final TypeFactory types = TypeFactory.createDefaultInstance();
  private final Queue<Pending> pending = new ArrayDeque<>();
  private final List<Node> collections = new ArrayList<>();

  Migration(Shapes shapes) {
    this.shapes = shapes;
  }

  /** Returns the root as a part. */
  @Nullable Object convert(@Nullable Object root, Class<?> type) {
    Object converted;
    try {
      converted = fit(root, types.constructType(type));
    } catch (RuntimeException misfit) {
      throw SnapshotException.at(root instanceof Node node ? node.path() : "the state", misfit);
    }
    while (!pending.isEmpty()) {
      Pending next = pending.remove();
      fitParts(next.node(), next.type());
    }
    return converted;
  }

  /** Call once the objects are made. */
  void sortAgain() {
    for (Node node : collections) {
      try {
        if (node.origin == null && node.object != null) {
          ((CollectionShape) node.shape()).sortAgain(node.object, node.parts.length);
        }
      } catch (Throwable failure) {
        throw SnapshotException.at(node.path(), failure);
      }
    }
  }

  private @Nullable Object fit(@Nullable Object part, JavaType type) {
    Class<?> wanted =
        type.isPrimitive() ? ClassUtil.wrapperType(type.getRawClass()) : type.getRawClass();
    if (part instanceof String name && wanted.isEnum()) {
      Node constant = newNode(shapeOf(wanted), name);
      new GraphBuilder(false).build(constant);
      return constant;
    } else if (!(part instanceof Node node)) {
      return Conversions.exactly(part, type.getRawClass());
    } else if (node.shape == null && !node.isComplete) {
      return fitFirst(node, type, wanted);
    } else if (node.isComplete ? wanted.isInstance(node.object) : fits(node.shape(), wanted)) {
      return node;
    }
    throw misfit((Node) part, wanted);
  }

  /** The first field that refers to a node decides its class. */
  private Object fitFirst(Node node, JavaType type, Class<?> wanted) {
    Shape saved = shapes.named(node.label().name());
    Shape shape = saved;
    if (node.label().name().startsWith("[") || isSequence(saved)) {
      shape = fitCollection(node, saved, wanted);
    } else if (isEnum(node, saved) && wanted == String.class) {
      return requireNonNull(node.parts[0]);
    } else if (saved == null || !fits(saved, wanted)) {
      shape = renamed(node, saved, wanted);
    }
    node.shape = requireNonNull(shape);
    if (node.label().depth() > 0) {
      FieldMatcher.match(node, shapes);
    }
    node.label = node.shape().label;
    pending.add(new Pending(node, type));
    return node;
  }

  private static boolean fits(Shape shape, Class<?> wanted) {
    // A lambda's interface is checked when the lambda is put in its field.
    return wanted.isAssignableFrom(shape.type)
        || (shape.type == Object.class && wanted.isInterface());
  }

  private static boolean isSequence(@Nullable Shape shape) {
    return shape == LibraryShapes.LIST
        || isSalted(shape)
        || shape == LibraryShapes.ENUM_SET
        || (shape instanceof SerialShape serial && serial.isWrapper)
        || (shape instanceof CollectionShape && shape.label.depth() == 0);
  }

  /** Each JVM chooses the order of these anew, so they become linked ones. */
  private static boolean isSalted(@Nullable Shape shape) {
    return shape == LibraryShapes.SET || shape == LibraryShapes.MAP;
  }

  /** If the old class is gone, an enum is known by what was saved of it. */
  private static boolean isEnum(Node node, @Nullable Shape saved) {
    return saved != null
        ? saved.type.isEnum()
        : node.label().depth() == 0 && node.parts.length == 1 && node.parts[0] instanceof String;
  }

  /** The declared class, or the subclass of it that has the saved one's simple name. */
  private Shape renamed(Node node, @Nullable Shape saved, Class<?> wanted) {
    Label label = node.label();
    if (wanted.isEnum() && isEnum(node, saved)) {
      return shapeOf(wanted);
    }
    Stream<Class<?>> nearby =
        Stream.concat(
            Stream.of(wanted.getNestHost().getNestMembers()),
            shapes.find(wanted.getPackageName() + "." + label.simpleName()).stream());
    return Stream.concat(
            nearby.filter(other -> other.getSimpleName().equals(label.simpleName())),
            Stream.of(wanted))
        .filter(other -> wanted.isAssignableFrom(other) && Shapes.isGames(other))
        .filter(other -> !Modifier.isAbstract(other.getModifiers()))
        .flatMap(other -> Stream.ofNullable(shapes.of(other)))
        // A subclass that is gone must not turn into its superclass.
        .filter(shape -> label.depth() > 0 && shape.label.depth() == label.depth())
        .findFirst()
        .orElseThrow(() -> misfit(node, wanted));
  }

  private Shape fitCollection(Node node, @Nullable Shape saved, Class<?> wanted) {
    boolean fits = saved != null && fits(saved, wanted);
    if (saved != null && fits && !isSalted(saved)) {
      Class<?> ordered = ORDERED.get(saved.type);
      if (ordered == null) {
        return saved;
      }
      node.parts[0] = settingOf(shapeOf(ordered));
      return shapeOf(ordered);
    }
    boolean isMap = saved != null && Map.class.isAssignableFrom(saved.type);
    List<@Nullable Object> elements = elementsOf(node, saved);
    if (wanted.isArray() && !isMap && !wanted.getComponentType().isPrimitive()) {
      node.parts = elements.toArray();
      return shapeOf(wanted);
    }
    Shape shape =
        collectionFor(saved != null && fits ? saved.type : wanted, isMap)
            .orElseThrow(() -> misfit(node, wanted));
    elements.add(0, settingOf(shape));
    node.parts = elements.toArray();
    return shape;
  }

  private static @Nullable Object settingOf(Shape newCollection) {
    return newCollection.type == LinkedHashMap.class ? false : null;
  }

  private Optional<Shape> collectionFor(Class<?> wanted, boolean isMap) {
    return Stream.concat(
            COLLECTIONS.stream(), CollectionShape.BASES.stream().filter(wanted::equals))
        .filter(type -> wanted.isAssignableFrom(type) && Map.class.isAssignableFrom(type) == isMap)
        .findFirst()
        .map(this::shapeOf);
  }

  private List<@Nullable Object> elementsOf(Node node, @Nullable Shape saved) {
    if (saved instanceof SerialShape && node.parts[1] instanceof Node inner) {
      return elementsOf(inner, shapes.named(inner.label().name()));
    } else if (saved != null && !saved.type.isArray() && !isSequence(saved)) {
      throw misfit(node, Collection.class);
    } else if (saved != null && Literals.isMutable(saved.type)) {
      return Conversions.elementsOf(requireNonNull(node.parts[0]));
    }
    int first = saved instanceof CollectionShape || saved == LibraryShapes.ENUM_SET ? 1 : 0;
    return new ArrayList<>(Arrays.asList(node.parts).subList(first, node.parts.length));
  }

  private void fitParts(Node node, JavaType type) {
    Shape shape = node.shape();
    if (Literals.isMutable(shape.type)) {
      return;
    } else if (shape instanceof CollectionShape) {
      collections.add(node);
    }
    JavaType own = narrow(type, shape.type);
    for (int i = 0; i < node.parts.length; i++) {
      try {
        node.parts[i] = fitPart(node, i, own);
      } catch (RuntimeException misfit) {
        throw SnapshotException.at(node.pathTo(i), misfit);
      }
    }
  }

  /** A class with the type arguments that its field gives it. */
  private JavaType narrow(JavaType declared, Class<?> actual) {
    if (!Shapes.isGames(actual) && !actual.isArray()) {
      return declared;
    }
    return declared.getRawClass().isAssignableFrom(actual) && !actual.isArray()
        ? types.constructSpecializedType(declared, actual, true)
        : types.constructType(actual);
  }

  private @Nullable Object fitPart(Node node, int slot, JavaType own) {
    Shape shape = node.shape();
    Object part = node.parts[slot];
    if (slot < shape.fields.size()) {
      Field field = shape.fields.get(slot);
      JavaType declaring = own.findSuperType(field.getDeclaringClass());
      JavaType type = types.resolveMemberType(field.getGenericType(), declaring.getBindings());
      return part == FieldMatcher.NEW ? emptyValueOf(type) : fit(part, type);
    }
    int element = slot - shape.fields.size();
    JavaType key = own.isMapLikeType() ? own.getKeyType() : ANY;
    JavaType value = own.isContainerType() ? own.getContentType() : ANY;
    if (shape == LibraryShapes.ENUM_SET || shape.type == EnumMap.class) {
      JavaType member = shape.type == EnumMap.class ? key : value;
      if (element == 0 && member.isEnumType()) {
        return newNode(requireNonNull(shapes.of(Class.class)), member.getRawClass().getName());
      }
    }
    if (shape instanceof CollectionShape collection) {
      return fit(part, element == 0 ? ANY : collection.isMap && element % 2 == 1 ? key : value);
    } else if (shape instanceof SerialShape serial) {
      return fit(part, serial.isWrapper && slot == 1 ? wrappedBy(shape, key, value) : ANY);
    } else if (shape == LibraryShapes.OPTIONAL || shape.type == AtomicReference.class) {
      return fit(part, own.containedTypeOrUnknown(0));
    }
    boolean isElement =
        shape == LibraryShapes.LIST
            || shape.type.isArray()
            || (shape == LibraryShapes.ENUM_SET && slot > 0);
    return fit(part, isElement ? value : ANY);
  }

  private JavaType wrappedBy(Shape wrapper, JavaType key, JavaType value) {
    if (wrapper.type.getEnclosingClass() == Arrays.class) {
      return types.constructArrayType(value);
    }
    return Map.class.isAssignableFrom(wrapper.type)
        ? types.constructMapType(Map.class, key, value)
        : types.constructCollectionType(Collection.class, value);
  }

  /** What a new field holds: zero, empty or null. */
  private @Nullable Object emptyValueOf(JavaType type) {
    Class<?> wanted = type.getRawClass();
    if (wanted.isPrimitive()) {
      return ClassUtil.defaultValue(wanted);
    } else if (wanted == Optional.class) {
      return newNode(LibraryShapes.OPTIONAL);
    } else if (!wanted.isInterface() || !type.isContainerType()) {
      return null;
    }
    return collectionFor(wanted, type.isMapLikeType())
        .map(shape -> newNode(shape, new Object[] {settingOf(shape)}))
        .orElse(null);
  }

  private static Node newNode(Shape shape, @Nullable Object... parts) {
    Node node = new Node(-1);
    node.shape = shape;
    node.label = shape.label;
    node.parts = parts;
    return node;
  }

  private Shape shapeOf(Class<?> type) {
    return requireNonNull(shapes.of(type), type.getName());
  }

  private static SnapshotException misfit(Node node, Class<?> wanted) {
    return Conversions.misfit(
        node.label != null ? "a " + node.label.className() : requireNonNull(node.origin), wanted);
  }
}
