package dev.tactus.core.state;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.capture.Alignment;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Composite;
import dev.tactus.core.capture.Entities;
import dev.tactus.core.capture.Keys;
import dev.tactus.core.capture.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The entities that one client lacks or has an old version of, in the order in which they are to be
 * sent. An entity's priority grows by its weight for as long as it waits.
 */
final class Backlog {
  /** One place in this many goes to the longest wait, so no weight can keep an entity back. */
  private static final int TURN_OF_OLDEST = 8;

  private static final int UNRANKED = Integer.MAX_VALUE;
  private static final Comparator<Entity> OLDEST = Comparator.comparingLong(one -> one.number);
  private static final Comparator<Entity> URGENT =
      Comparator.<Entity>comparingDouble(one -> -one.priority).thenComparing(OLDEST);

  /** A member of the view that differs from the client's. */
  private sealed interface Difference {}

  private static final class Entity implements Difference {
    /** Rises with the time when it began to wait. */
    final long number;

    /** The client's version. */
    @Nullable Object had;

    double priority;
    int rank = UNRANKED;
    boolean isSent;

    Entity(long number) {
      this.number = number;
    }
  }

  /** A list or an object with waiting entities inside. Its other members have no difference. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Part(Composite now, @Nullable Difference[] members) implements Difference {}

  private final List<Entity> waiting = new ArrayList<>();
  private final Queue<Entity> byAge = new PriorityQueue<>(OLDEST);
  private final Queue<Entity> byPriority = new PriorityQueue<>(URGENT);
  private Capture wanted = new Capture(Capture.Null.NULL);
  private @Nullable Part root;
  private int ranked;
  private long numbered;
  private long sent;

  /** Compares the view with what the client has, which is null if it starts anew. */
  void update(@Nullable Capture had, Capture now, Weights weights) {
    waiting.clear();
    byAge.clear();
    byPriority.clear();
    ranked = 0;
    wanted = now;
    root =
        had == null
            ? compare(null, now.root(), null, weights, true)
            : compare(had.root(), now.root(), root, weights, true);
  }

  int size() {
    return waiting.size();
  }

  /**
   * The view with its first {@code count} waiting entities, and the rest as the client has them.
   */
  Capture withFirst(int count) {
    if (root == null || count == size()) {
      return wanted;
    }
    rankUpTo(count);
    return new Capture(merge(root, count));
  }

  /** Call when the client has been sent {@link #withFirst} that many. */
  void onSent(int count) {
    waiting.forEach(entity -> entity.isSent = count == size() || entity.rank < count);
    sent += count;
  }

  private @Nullable Part compare(
      @Nullable Object had,
      Object now,
      @Nullable Difference last,
      Weights weights,
      boolean isRoot) {
    if (!(now instanceof Composite part) || part.equals(had)) {
      return null;
    }
    boolean hasEntities = Entities.areIn(part, isRoot);
    int[] inClient = indexesIn(had, part, hasEntities);
    int[] inLast = indexesIn(last instanceof Part old ? old.now() : null, part, hasEntities);
    @Nullable Difference[] members = new Difference[part.size()];
    int waitingBefore = size();
    for (int i = 0; i < members.length; i++) {
      Object old = inClient[i] < 0 ? null : ((Composite) requireNonNull(had)).member(inClient[i]);
      Difference known = inLast[i] < 0 ? null : ((Part) requireNonNull(last)).members()[inLast[i]];
      if (!hasEntities) {
        members[i] = compare(old, part.member(i), known, weights.in(i), false);
      } else if (!part.member(i).equals(old)) {
        Entity entity =
            known instanceof Entity same && !same.isSent ? same : new Entity(numbered++);
        entity.had = old;
        entity.priority += weights.of(i);
        entity.rank = UNRANKED;
        waiting.add(entity);
        members[i] = entity;
      }
    }
    return size() == waitingBefore ? null : new Part(part, members);
  }

  /** For each member of the part, its index in the other value, or -1. */
  private static int[] indexesIn(@Nullable Object other, Composite part, boolean hasEntities) {
    int shared = 0;
    if (other instanceof Composite old && old.isList() == part.isList()) {
      if (!part.isList() || (hasEntities && old.ids() != null)) {
        return Alignment.of(old, part);
      }
      shared = hasEntities ? 0 : old.size();
    }
    int[] indexes = new int[part.size()];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = i < shared ? i : -1;
    }
    return indexes;
  }

  private void rankUpTo(int count) {
    if (ranked == 0 && byAge.isEmpty()) {
      byAge.addAll(waiting);
      byPriority.addAll(waiting);
    }
    while (ranked < count) {
      boolean isOldestsTurn = (sent + ranked + 1) % TURN_OF_OLDEST == 0;
      Entity next = (isOldestsTurn ? byAge : byPriority).remove();
      if (next.rank == UNRANKED) {
        next.rank = ranked++;
      }
    }
  }

  private static Composite merge(Part part, int count) {
    Object[] members = new Object[part.now().size()];
    int[] indexes = new int[members.length];
    int size = 0;
    for (int i = 0; i < members.length; i++) {
      Object member = part.now().member(i);
      if (part.members()[i] instanceof Part inner) {
        member = merge(inner, count);
      } else if (part.members()[i] instanceof Entity entity && entity.rank >= count) {
        member = entity.had;
      }
      if (member != null) {
        indexes[size] = i;
        members[size++] = member;
      }
    }
    Keys keys = part.now().keys();
    return size == members.length
        ? new Composite(keys, members)
        : new Composite(
            keys == null ? null : keys.only(Arrays.copyOf(indexes, size)),
            Arrays.copyOf(members, size));
  }
}
