package dev.tactus.core.state;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.capture.Alignment;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Composite;
import dev.tactus.core.capture.Entities;
import dev.tactus.core.capture.Keys;
import dev.tactus.core.capture.Weights;
import dev.tactus.core.state.Turns.Turn;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one client lacks of a view and can wait for: new and changed entities, and their new order.
 */
final class Backlog {
  /** A member of the view that differs from the client's. */
  private sealed interface Difference {}

  /** {@code had} is the client's version. */
  private record Entity(Turn turn, @Nullable Object had) implements Difference {}

  /**
   * A list or an object with something inside that waits. Its other members have no difference.
   *
   * @param order is null unless the client has the members in another order
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Part(
      Composite now, @Nullable Difference[] members, int[] inClient, @Nullable Turn order)
      implements Difference {}

  private final Turns turns = new Turns();
  private Capture wanted = new Capture(Capture.Null.NULL);
  private @Nullable Part root;

  /** Compares the view with what the client has, which is null if it has nothing. */
  void update(@Nullable Capture had, Capture now, Weights weights, long round) {
    turns.begin(round);
    wanted = now;
    root = compare(had == null ? null : had.root(), now.root(), root, weights, true);
  }

  int size() {
    return turns.size();
  }

  /** The view with its first {@code count} waiting changes, and the rest as the client has it. */
  Capture withFirst(int count) {
    if (root == null || count == size()) {
      return wanted;
    }
    turns.rankUpTo(count);
    return new Capture(merge(root, count));
  }

  /** The client has been sent {@link #withFirst} that many, for the budget of that many rounds. */
  void onSent(int count, double rounds) {
    turns.onSent(count, rounds);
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
    if (hasEntities && had instanceof Composite old && lacksIds(old)) {
      // There is no telling which of the entities the client has, and it must lose none.
      return null;
    }
    Part before = last instanceof Part same ? same : null;
    int[] inClient = indexesIn(had, part, hasEntities);
    int[] inLast = indexesIn(before == null ? null : before.now(), part, hasEntities);
    @Nullable Difference[] members = new Difference[part.size()];
    int waitingBefore = size();
    for (int i = 0; i < members.length; i++) {
      Object member = part.member(i);
      Object old = inClient[i] < 0 ? null : ((Composite) requireNonNull(had)).member(inClient[i]);
      Difference known = inLast[i] < 0 ? null : requireNonNull(before).members()[inLast[i]];
      if (member.equals(old) || isGap(part, i)) {
        continue;
      }
      if (!hasEntities || Entities.isContainer(part, i)) {
        members[i] = compare(old, member, known, weights.in(i), false);
      } else {
        Turn turn = known instanceof Entity same ? same.turn() : null;
        members[i] =
            new Entity(turns.add(turn, weights.of(i), () -> ChangeSize.of(old, member)), old);
      }
    }
    Turn order = null;
    if (hasEntities && !isInOrder(inClient)) {
      order =
          turns.add(
              before == null ? null : before.order(),
              IntStream.range(0, part.size()).mapToDouble(weights::of).sum() / part.size(),
              () -> (long) ChangeSize.OF_NUMBER * part.size());
    }
    return size() == waitingBefore ? null : new Part(part, members, inClient, order);
  }

  private static boolean lacksIds(Composite part) {
    return part.isList() && part.size() > 0 && part.ids() == null;
  }

  private static boolean isGap(Composite part, int index) {
    return part.isList() && part.member(index) == Capture.Null.NULL;
  }

  private static boolean isInOrder(int[] indexes) {
    int highest = -1;
    for (int index : indexes) {
      if (index >= 0 && index < highest) {
        return false;
      }
      highest = Math.max(highest, index);
    }
    return true;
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

  private static Composite merge(Part part, int count) {
    Composite now = part.now();
    Object[] members = new Object[now.size()];
    int[] indexes = new int[members.length];
    int size = 0;
    for (int i : orderOf(part, count)) {
      Object member = now.member(i);
      if (part.members()[i] instanceof Part inner) {
        member = merge(inner, count);
      } else if (part.members()[i] instanceof Entity entity && !entity.turn().isAmongFirst(count)) {
        member = entity.had();
      }
      if (member != null) {
        indexes[size] = i;
        members[size++] = member;
      }
    }
    Keys keys = now.keys();
    if (size == members.length && (keys == null || part.order() == null)) {
      return new Composite(keys, members);
    } else if (keys != null) {
      return new Composite(keys.only(Arrays.copyOf(indexes, size)), Arrays.copyOf(members, size));
    }
    // The nulls come with the last entity, since a list with too many of them has no ids.
    return new Composite(
        null, Arrays.stream(members, 0, size).filter(one -> one != Capture.Null.NULL).toArray());
  }

  /** While the order waits, a new member goes after the one that it follows in the view. */
  private static int[] orderOf(Part part, int count) {
    IntStream indexes = IntStream.range(0, part.now().size());
    Turn order = part.order();
    if (order == null || order.isAmongFirst(count)) {
      return indexes.toArray();
    }
    int[] places = part.inClient().clone();
    for (int i = 1; i < places.length; i++) {
      places[i] = places[i] < 0 ? places[i - 1] : places[i];
    }
    return indexes
        .boxed()
        .sorted(Comparator.comparingInt(i -> places[i]))
        .mapToInt(i -> i)
        .toArray();
  }
}
