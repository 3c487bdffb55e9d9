package dev.tactus.core.capture;

import java.util.Set;
import java.util.stream.IntStream;

/**
 * A view between two of its states, by the rule that the clients draw with. Records depend on its
 * results, so it must never change.
 *
 * @param blended the keys under which numbers are interpolated, at any depth
 */
public record Interpolation(Set<String> blended) {
  /** All that isn't blended is as in the earlier state. */
  public Capture between(Capture earlier, Capture later, double fraction) {
    return new Capture(between(earlier.root(), later.root(), fraction, false));
  }

  private Object between(Object earlier, Object later, double fraction, boolean isBlended) {
    if (earlier instanceof Composite from && later instanceof Composite to) {
      return from.isList() != to.isList() || from.equals(to)
          ? from
          : membersBetween(from, to, fraction, isBlended);
    }
    if (!isBlended || !(earlier instanceof Number from) || !(later instanceof Number to)) {
      return earlier;
    }
    double number = from.doubleValue() + (to.doubleValue() - from.doubleValue()) * fraction;
    if (from instanceof Long && to instanceof Long) {
      return Math.round(number);
    }
    return Double.isFinite(number) ? number : earlier;
  }

  private Composite membersBetween(
      Composite from, Composite to, double fraction, boolean isBlended) {
    Keys keys = from.keys();
    int[] partners = partners(from, to);
    Object[] members = new Object[from.size()];
    for (int i = 0; i < members.length; i++) {
      members[i] =
          partners[i] < 0
              ? from.member(i)
              : between(
                  from.member(i),
                  to.member(partners[i]),
                  fraction,
                  isBlended || (keys != null && blended.contains(keys.name(i))));
    }
    return new Composite(keys, members);
  }

  /** Members pair up by key or id, or else by index if the lists are equally long. */
  private static int[] partners(Composite from, Composite to) {
    Keys old = from.isList() ? from.ids() : from.keys();
    Keys now = to.isList() ? to.ids() : to.keys();
    if (old != null && now != null) {
      return old.indexesIn(now);
    }
    return IntStream.range(0, from.size()).map(i -> from.size() == to.size() ? i : -1).toArray();
  }
}
