package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.util.IntArray;
import dev.tactus.core.service.OutOfMemory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes the objects of a graph whose nodes have their shapes. Each is complete before anything that
 * refers to it is made, since a record's constructor or a key's {@code hashCode} looks into it.
 * Only in a cycle is that impossible, so the objects of a cycle are made together, in stages.
 */
final class GraphBuilder {
  private interface Stage {
    void run(Object object, @Nullable Object[] parts) throws Throwable;
  }

  private final boolean checksRecords;

  /** Another build's records may well change their components, so they aren't checked. */
  GraphBuilder(boolean checksRecords) {
    this.checksRecords = checksRecords;
  }

  /** Finds the cycles by the path-based search for strongly connected components. */
  void build(Node root) {
    Deque<Node> path = new ArrayDeque<>();
    List<Node> open = new ArrayList<>();
    IntArray starts = new IntArray();
    if (!root.isComplete) {
      path.push(root);
    }
    while (!path.isEmpty()) {
      Node node = path.element();
      if (node.position < 0) {
        node.position = open.size();
        open.add(node);
        starts.add(node.position);
      } else if (node.nextPart == node.parts.length) {
        path.pop();
        if (starts.peek() == node.position) {
          List<Node> component = open.subList(starts.pop(), open.size());
          complete(component);
          component.clear();
        }
      } else if (node.parts[node.nextPart++] instanceof Node part && !part.isComplete) {
        if (part.position < 0) {
          path.push(part);
        } else {
          part.isCyclic = true;
          while (starts.peek() > part.position) {
            starts.pop();
          }
        }
      }
    }
  }

  private void complete(List<Node> component) {
    Node first = component.get(0);
    if (first.isCyclic) {
      Collections.reverse(component);
      completeCycle(component);
    } else {
      make(first);
      run(first, first.shape()::assign);
      run(first, first.shape()::fill);
    }
    component.forEach(node -> node.isComplete = true);
  }

  private void completeCycle(List<Node> cycle) {
    List<Node> plain = cycle.stream().filter(GraphBuilder::needsNothingUnmade).toList();
    plain.forEach(this::make);
    plain.forEach(node -> run(node, node.shape()::assign));
    cycle.forEach(this::make);
    cycle.forEach(node -> run(node, node.shape()::assign));
    // A key's hash may depend on another collection of the cycle, so all are filled twice.
    cycle.forEach(this::tryToFill);
    cycle.forEach(node -> run(node, node.shape()::fill));
  }

  private static boolean needsNothingUnmade(Node node) {
    for (int i = 0; i < node.parts.length; i++) {
      if (node.shape().needs(i) && node.parts[i] instanceof Node part && !part.isComplete) {
        return false;
      }
    }
    return true;
  }

  private void make(Node node) {
    if (node.object != null) {
      return;
    } else if (node.isBeingMade) {
      throw new SnapshotException(node.path() + ": it can't be made before itself");
    }
    node.isBeingMade = true;
    Shape shape = node.shape();
    for (int i = 0; i < node.parts.length; i++) {
      if (shape.needs(i) && node.parts[i] instanceof Node part) {
        make(part);
        if (shape instanceof RecordShape) {
          fillEarly(part);
        }
      }
    }
    try {
      node.object = shape.create(valuesOf(node));
      if (checksRecords && shape instanceof RecordShape) {
        requireKept(node, shape.partsOf(node.object));
      }
    } catch (Throwable failure) {
      throw SnapshotException.at(node.path(), failure);
    }
  }

  /** A record's constructor may check or copy a collection that is part of a cycle. */
  private void fillEarly(Node node) {
    if (node.isComplete || !hasAllParts(node)) {
      return;
    } else if (node.shape() instanceof SerialShape serial && serial.isWrapper) {
      fillEarly((Node) requireNonNull(node.parts[1]));
    }
    run(node, node.shape()::assign);
    tryToFill(node);
  }

  private static boolean hasAllParts(Node node) {
    for (Object part : node.parts) {
      if (part instanceof Node other && other.object == null) {
        return false;
      }
    }
    return true;
  }

  /** A constructor may copy a component, unless the copy would miss something. */
  private static void requireKept(Node record, @Nullable Object[] kept) {
    for (int i = 0; i < kept.length; i++) {
      boolean isKept =
          record.parts[i] instanceof Node part
              ? kept[i] == part.object
                  || (hasAllParts(part) && !(part.referrers > 1 && isMutable(part)))
              : Objects.equals(kept[i], record.parts[i]);
      if (!isKept) {
        throw new SnapshotException(
            "the record's constructor doesn't keep "
                + record.label().fields().get(i)
                + " as it is");
      }
    }
  }

  private static boolean isMutable(Node node) {
    return node.shape != null && node.shape.isMutable();
  }

  private void tryToFill(Node node) {
    try {
      node.shape().fill(requireNonNull(node.object), valuesOf(node));
    } catch (Throwable incomplete) {
      OutOfMemory.rethrow(incomplete);
    }
  }

  private static void run(Node node, Stage stage) {
    try {
      stage.run(requireNonNull(node.object), valuesOf(node));
    } catch (Throwable failure) {
      throw SnapshotException.at(node.path(), failure);
    }
  }

  private static @Nullable Object[] valuesOf(Node node) {
    @Nullable Object[] values = node.parts.clone();
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Node part) {
        values[i] = part.object;
      }
    }
    return values;
  }
}
