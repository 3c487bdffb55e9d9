package dev.tactus.core.snapshot;

import dev.tactus.core.mend.MendingLoader;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checksums of what a room holds outside its saved value, by field. A restored room has other ones
 * if the game has left a field that changes out of its snapshot.
 */
public final class UnsavedState {
  private static final int MOST_OBJECTS = 50_000;

  private UnsavedState() {}

  /**
   * A room that gives bytes, as a scripted one does, keeps its state where no walk sees it. One
   * that isn't mended shares objects with a test, which no restore could give back.
   */
  static boolean canBeSeen(@Nullable Object state, Object game) {
    return !(state instanceof byte[]) && game.getClass().getClassLoader() instanceof MendingLoader;
  }

  /** Goes on with the walk of the saved value. Empty if the room holds too much else. */
  static Map<String, Integer> of(
      GraphWalker walker, Snapshots.Owner owner, Predicate<Field> isIgnored) {
    int saved = walker.nodes.size();
    Map<String, Integer> sums = new TreeMap<>();
    if (!walker.survey(owner.game(), owner.callbacks(), MOST_OBJECTS, isIgnored)) {
      return sums;
    }
    Map<Node, String> holders = new HashMap<>();
    for (Node node : walker.nodes.subList(saved, walker.nodes.size())) {
      // A restore function often changes which of these a field has, and they hold no state.
      boolean isWrapper = node.shape instanceof SerialShape serial && serial.isWrapper;
      int first = node.shape instanceof CollectionShape shape ? shape.setting + 1 : 0;
      for (int i = 0; i < node.parts.length; i++) {
        String field = fieldOf(node, i, holders);
        if (node.parts[i] instanceof Node part && part.id >= saved) {
          holders.putIfAbsent(part, field);
        }
        if (!isWrapper && i != first - 1) {
          int hash = 31 * hashOf(node.parts[i], saved) + i - first;
          sums.merge(field, mix(hash), Integer::sum);
        }
      }
    }
    return sums;
  }

  /** A field that holds something else in a restored room than in the one that was saved. */
  public static Optional<String> lostField(
      Map<String, Integer> saved, Map<String, Integer> restored) {
    return saved.isEmpty()
        ? Optional.empty()
        : Stream.concat(saved.keySet().stream(), restored.keySet().stream())
            .filter(field -> !Objects.equals(saved.get(field), restored.get(field)))
            // A field that only one of them has is inside another, which is the better one to name.
            .min(
                Comparator.comparing(
                    field -> saved.containsKey(field) != restored.containsKey(field)));
  }

  private static String fieldOf(Node node, int part, Map<Node, String> holders) {
    List<String> fields = node.label().fields();
    return part < fields.size()
        ? node.label().className() + "." + fields.get(part)
        : holders.getOrDefault(node, "a variable that a handler has captured");
  }

  private static int hashOf(@Nullable Object part, int saved) {
    if (!(part instanceof Node node)) {
      boolean isArray = part != null && part.getClass().isArray();
      return isArray ? Arrays.deepHashCode(new Object[] {part}) : String.valueOf(part).hashCode();
    } else if (node.object instanceof Enum<?> constant) {
      return constant.name().hashCode();
    } else if (node.origin != null) {
      return node.origin.hashCode();
    }
    return node.id < saved ? node.id : -1;
  }

  /** Without this, two values that swap their places would leave the sum as it was. */
  private static int mix(int hash) {
    int mixed = (hash ^ (hash >>> 16)) * 0x45d9f3b;
    return (mixed ^ (mixed >>> 16)) * 0x45d9f3b;
  }
}
