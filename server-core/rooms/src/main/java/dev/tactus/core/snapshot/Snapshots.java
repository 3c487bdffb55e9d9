package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Saves and restores the states of one plugin generation's rooms, and is unloaded with it. */
public final class Snapshots {
  public static final int MAX_BYTES = 32 << 20;
  static final int MAX_OBJECTS = 4_000_000;

  private static final int COMPARED_DEPTH = 4;

  /**
   * The room that a state belongs to.
   *
   * @param objects by name, those that the restored room has its own of, such as its context
   * @param callbacks its handlers and views, which may have captured some of its state
   */
  public record Owner(Object game, Map<String, Object> objects, List<Object> callbacks) {}

  /** A state, and checksums by field of what else its room holds. */
  public record Saved(ByteString bytes, Map<String, Integer> unsaved) {}

  private final int mostObjects;
  private final Shapes shapes;
  private final Constants constants;
  private final GraphCodec codec = new GraphCodec();

  public Snapshots(ClassLoader plugin) {
    this(plugin, MAX_OBJECTS);
  }

  Snapshots(ClassLoader plugin, int mostObjects) {
    this.mostObjects = mostObjects;
    this.shapes = new Shapes(plugin);
    this.constants = new Constants(shapes, plugin);
  }

  public static SnapshotException tooLarge() {
    return new SnapshotException("a snapshot has at most 32 MiB");
  }

  /** Throws a {@link SnapshotException} that names the field, if one can't be saved. */
  public Saved save(@Nullable Object state, Owner owner) {
    return save(state, owner, field -> false);
  }

  /** Has no checksums of the fields that the next build has made transient, to let them go. */
  public Saved saveFor(Snapshots next, @Nullable Object state, Owner owner) {
    Map<Field, Boolean> transients = new HashMap<>();
    return save(state, owner, field -> transients.computeIfAbsent(field, next::hasTransient));
  }

  private boolean hasTransient(Field ofOtherBuild) {
    Shape shape = shapes.named(StableNames.ofClass(ofOtherBuild.getDeclaringClass()));
    int slot = shape == null ? -1 : shape.label.fields().lastIndexOf(ofOtherBuild.getName());
    return shape != null && slot >= 0 && shape.isTransient(slot);
  }

  private Saved save(@Nullable Object state, Owner owner, Predicate<Field> isIgnored) {
    constants.index(List.of(owner.game().getClass()));
    Origins origins = new Origins(owner.objects(), constants);
    Set<Field> unsaveable = new HashSet<>();
    // It walks again whenever it has met new constants, or new transient fields to leave out.
    while (true) {
      int leftOut = unsaveable.size();
      GraphWalker walker = new GraphWalker(shapes, origins, unsaveable);
      Object root = walker.walk(state, owner.game(), mostObjects);
      if (!constants.index(classesOf(walker.nodes)) && unsaveable.size() == leftOut) {
        ByteString bytes = codec.write(root, walker.nodes);
        return new Saved(
            bytes,
            UnsavedState.canBeSeen(state, owner.game())
                ? UnsavedState.of(walker, owner, isIgnored)
                : Map.of());
      }
    }
  }

  private static Set<Class<?>> classesOf(List<Node> nodes) {
    Set<Class<?>> classes = new HashSet<>();
    for (Node node : nodes) {
      if (node.label != null && node.label.depth() > 0) {
        classes.add(node.shape().type);
      }
    }
    return classes;
  }

  /** Makes a state again that this build has saved. */
  public @Nullable Object restore(ByteString bytes, Owner owner) {
    List<Node> nodes = new ArrayList<>();
    Object root = read(bytes, owner, nodes);
    IdentityHashMap<Label, Shape> linked = new IdentityHashMap<>();
    for (Node node : nodes) {
      if (node.label != null) {
        node.shape = linked.computeIfAbsent(node.label, label -> shapeOf(node));
      }
      for (Object part : node.parts) {
        if (part instanceof Node other) {
          other.referrers++;
        }
      }
    }
    return build(root, nodes, true);
  }

  /** Makes a {@code type} of this build's, by field name, from a state that another has saved. */
  public @Nullable Object migrate(ByteString bytes, Class<?> type, Owner owner) {
    List<Node> nodes = new ArrayList<>();
    Migration migration = new Migration(shapes);
    Object root = migration.convert(read(bytes, owner, nodes), type);
    Object state = build(root, nodes, false);
    migration.sortAgain();
    return state;
  }

  private @Nullable Object read(ByteString bytes, Owner owner, List<Node> nodes) {
    Object root = codec.read(bytes, nodes);
    Origins origins = new Origins(owner.objects(), constants);
    for (Node node : nodes) {
      if (node.label == null) {
        node.object = origins.find(requireNonNull(node.origin));
        node.isComplete = true;
        if (node.object == null) {
          throw new SnapshotException(node.path() + ": this build has no " + node.origin);
        }
      }
    }
    return root;
  }

  private Shape shapeOf(Node node) {
    Shape shape = shapes.named(node.label().name());
    if (shape == null || !shape.label.equals(node.label)) {
      throw new SnapshotException(
          node.path()
              + ": this build can't make a "
              + node.label().className()
              + " as it was saved");
    }
    return shape;
  }

  private @Nullable Object build(@Nullable Object root, List<Node> nodes, boolean isSameBuild) {
    if (!(root instanceof Node first)) {
      return root;
    }
    // An object inside a constant is named by a number, which may have come to mean another.
    for (Node node : nodes) {
      Object constant = node.origin == null || node.isComplete ? null : constants.find(node.origin);
      if (constant != null && isAlike(node, constant, COMPARED_DEPTH)) {
        node.object = constant;
        node.isComplete = true;
      }
    }
    new GraphBuilder(isSameBuild).build(first);
    return first.object;
  }

  private boolean isAlike(@Nullable Object part, @Nullable Object object, int depth) {
    if (!(part instanceof Node node) || object == null) {
      return Objects.deepEquals(part, object);
    } else if (node.isComplete) {
      return node.object == object;
    }
    Shape shape = shapes.ofObject(object);
    if (shape == null || node.shape == null || !shape.label.equals(node.shape.label)) {
      return false;
    }
    try {
      @Nullable Object[] parts = shape.partsOf(object);
      boolean isAlike = parts.length == node.parts.length;
      for (int i = 0; isAlike && depth > 0 && i < parts.length; i++) {
        isAlike = shape.isTransient(i) || isAlike(node.parts[i], parts[i], depth - 1);
      }
      return isAlike;
    } catch (Throwable failure) {
      throw SnapshotException.at(node.path(), failure);
    }
  }
}
