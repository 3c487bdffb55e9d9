package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** One object of a graph. Each of its parts is null, a {@link Literals literal} or another node. */
final class Node {
  static final Object[] NO_PARTS = {};

  private static final int LONGEST_PATH = 16;

  final int id;

  /** Null if the object isn't saved, but only named by its origin. */
  @Nullable Label label;

  /** The name of an object that the restored room already has, such as a constant. */
  @Nullable String origin;

  @Nullable Shape shape;
  @Nullable Object[] parts = NO_PARTS;
  @Nullable Object object;

  /** The first node that refers to this one, and with which of its parts. */
  @Nullable Node parent;

  int slot;

  // The state of GraphBuilder, which would otherwise need a map entry for each object.
  int position = -1;
  int nextPart;
  int referrers;
  boolean isCyclic;
  boolean isBeingMade;
  boolean isComplete;

  Node(int id) {
    this.id = id;
  }

  Shape shape() {
    return requireNonNull(shape);
  }

  Label label() {
    return requireNonNull(label);
  }

  /** The way here from the saved value, such as {@code World.units[].weapon}. */
  String path() {
    return parent == null
        ? (label == null ? "the state" : label.simpleName())
        : parent.pathTo(slot);
  }

  String pathTo(int part) {
    StringBuilder path = new StringBuilder();
    Node at = this;
    for (int steps = 0; steps < LONGEST_PATH; steps++) {
      if (part < at.label().fields().size()) {
        path.insert(0, "." + at.label().fields().get(part));
      } else if (path.indexOf("[]") != 0) {
        path.insert(0, "[]");
      }
      if (at.parent == null) {
        return at.path() + path;
      }
      part = at.slot;
      at = at.parent;
    }
    return ".." + path;
  }
}
