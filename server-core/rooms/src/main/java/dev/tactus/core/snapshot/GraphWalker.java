package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.service.OutOfMemory;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes objects apart into nodes, breadth first. */
final class GraphWalker {
  final List<Node> nodes = new ArrayList<>();

  private final Shapes shapes;
  private final Origins origins;
  private final IdentityHashMap<Object, Node> known = new IdentityHashMap<>();

  /** The collections with no shape. Some are views of a map that may be found later. */
  private final List<Node> views = new ArrayList<>();

  /** The transient fields that lead to something which can't be saved. The caller walks again. */
  private final Set<Field> unsaveable;

  private int walked;
  private int limit;
  private boolean isLenient;
  private Predicate<Field> isIgnored = field -> false;

  GraphWalker(Shapes shapes, Origins origins, Set<Field> unsaveable) {
    this.unsaveable = unsaveable;
    this.shapes = shapes;
    this.origins = origins;
  }

  /** Adds all that a saved value refers to, and returns it as a part. */
  @Nullable Object walk(@Nullable Object state, Object game, int most) {
    limit = most;
    // A game may give itself as its state. Its restore function then needs a copy to read from.
    @SuppressWarnings("ReferenceEquality")
    Object root = state == game ? add(game, null, 0) : partFor(state, null, 0);
    if (!finish()) {
      throw new SnapshotException("a snapshot has at most " + most + " objects");
    }
    return root;
  }

  /**
   * Adds the first object itself, and what all of them refer to, but passes over transient and
   * ignored fields and whatever can't be saved. Returns false if it stopped, after about {@code
   * most} objects.
   */
  boolean survey(Object first, List<?> others, int most, Predicate<Field> isIgnored) {
    this.isIgnored = isIgnored;
    isLenient = true;
    limit = nodes.size() + most;
    add(first, null, 0);
    others.forEach(other -> partFor(other, null, 0));
    return finish();
  }

  private boolean finish() {
    while (nodes.size() <= limit && (walked < nodes.size() || !views.isEmpty())) {
      if (walked == nodes.size()) {
        resolveViews();
      } else {
        Node node = nodes.get(walked++);
        if (node.shape != null) {
          split(node, requireNonNull(node.object));
        }
      }
    }
    return nodes.size() <= limit;
  }

  private void split(Node node, Object object) {
    Shape shape = node.shape();
    try {
      node.parts = shape.partsOf(object);
    } catch (Throwable failure) {
      OutOfMemory.rethrow(failure);
      refuse(node, failure);
    }
    @Nullable Object[] parts = node.parts;
    if (!Literals.isMutable(shape.type)) {
      for (int i = 0; i < parts.length; i++) {
        parts[i] = isLeftOut(shape, i) ? null : partFor(parts[i], node, i);
      }
    }
  }

  private boolean isLeftOut(Shape shape, int slot) {
    return shape.isTransient(slot)
        ? isLenient || unsaveable.contains(shape.fields.get(slot))
        : isLenient && slot < shape.fields.size() && isIgnored.test(shape.fields.get(slot));
  }

  /** A transient field is saved if it can be. It may also hold a meter or a connection. */
  private void refuse(Node node, Throwable cause) {
    if (isLenient) {
      return;
    }
    for (Node at = node; at.parent != null; at = at.parent) {
      if (at.parent.shape().isTransient(at.slot)) {
        unsaveable.add(at.parent.shape().fields.get(at.slot));
        return;
      }
    }
    throw SnapshotException.at(node.path(), cause);
  }

  private @Nullable Object partFor(@Nullable Object object, @Nullable Node parent, int slot) {
    if (object == null || Literals.isImmutable(object)) {
      return object;
    }
    Node node = known.get(object);
    if (node == null) {
      String origin = origins.of(object);
      if (origin != null && !Constants.isInside(origin)) {
        node = newNode(object, parent, slot);
      } else {
        node = add(object, parent, slot);
      }
      node.origin = origin;
      known.put(object, node);
    }
    return node;
  }

  private Node add(Object object, @Nullable Node parent, int slot) {
    Node node = newNode(object, parent, slot);
    Shape shape = shapes.ofObject(object);
    if (shape != null) {
      setShape(node, shape);
    } else if (Shapes.copyOf(object) != null) {
      views.add(node);
    } else if (!isLenient) {
      refuse(node, new SnapshotException(describe(object) + " can't be saved"));
    }
    return node;
  }

  private static String describe(Object object) {
    String name = object.getClass().getName();
    return object.getClass().isHidden()
        ? "this lambda of " + name.replaceFirst("\\$\\$Lambda.*", "")
        : "a " + name;
  }

  private Node newNode(Object object, @Nullable Node parent, int slot) {
    Node node = new Node(nodes.size());
    node.object = object;
    node.parent = parent;
    node.slot = slot;
    nodes.add(node);
    return node;
  }

  private static void setShape(Node node, Shape shape) {
    node.shape = shape;
    node.label = shape.label;
  }

  /** A map hands out the same view each time, so a view's map is found by asking them all. */
  private void resolveViews() {
    for (Node owner : nodes) {
      if (owner.shape instanceof CollectionShape && owner.object instanceof Map<?, ?> map) {
        bind(map.keySet(), LibraryShapes.KEYS, owner);
        bind(map.values(), LibraryShapes.VALUES, owner);
        bind(map.entrySet(), LibraryShapes.ENTRIES, owner);
      }
    }
    List<Node> unowned = views.stream().filter(view -> view.shape == null).toList();
    views.clear();
    for (Node view : unowned) {
      Object copy = requireNonNull(Shapes.copyOf(requireNonNull(view.object)));
      setShape(view, requireNonNull(shapes.ofObject(copy)));
      split(view, copy);
    }
  }

  private void bind(Object view, Shape shape, Node map) {
    Node node = known.get(view);
    if (node != null && node.shape == null && node.origin == null) {
      setShape(node, shape);
      node.parts = new Object[] {map};
    }
  }
}
