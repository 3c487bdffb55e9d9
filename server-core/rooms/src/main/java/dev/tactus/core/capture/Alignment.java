package dev.tactus.core.capture;

import java.util.Arrays;

/** Finds which old member each member of a changed list or object has come from. */
public final class Alignment {
  /** How many elements a list without ids may lose at its front, and still be recognised. */
  private static final int LONGEST_SHIFT = 16;

  private Alignment() {}

  /**
   * For each new member, the index of the old one, or -1. Objects are aligned by key, and lists by
   * id or else by position. Both must be lists, or both objects.
   */
  public static int[] of(Composite before, Composite after) {
    Keys now = after.isList() ? after.ids() : after.keys();
    Keys old = before.isList() ? before.ids() : before.keys();
    return now != null && old != null ? now.indexesIn(old) : byPosition(before, after);
  }

  /** An end that has stayed the same is kept, so one insertion or removal is one edit. */
  private static int[] byPosition(Composite before, Composite after) {
    int[] sources = new int[after.size()];
    Arrays.fill(sources, -1);
    int shift = shiftOf(before, after);
    int oldEnd = before.size();
    int newEnd = after.size();
    while (shift == 0
        && oldEnd != newEnd
        && Math.min(oldEnd, newEnd) > 0
        && before.member(oldEnd - 1).equals(after.member(newEnd - 1))) {
      sources[--newEnd] = --oldEnd;
    }
    for (int i = Math.max(0, -shift); i < newEnd && i + shift < oldEnd; i++) {
      sources[i] = i + shift;
    }
    return sources;
  }

  /**
   * A log or a trail gains at one end and loses at the other. Returns how far its elements have
   * moved towards the front, or 0 if the list is no such thing.
   */
  private static int shiftOf(Composite before, Composite after) {
    int shorter = Math.min(before.size(), after.size());
    if (shorter < 3 || before.member(0).equals(after.member(0))) {
      return 0;
    }
    for (int shift = 1; shift <= Math.min(LONGEST_SHIFT, shorter / 2); shift++) {
      if (overlaps(before, shift, after)) {
        return shift;
      } else if (overlaps(after, shift, before)) {
        return -shift;
      }
    }
    return 0;
  }

  /** Whether one list, from {@code start} on, is the same as the other for as long as both last. */
  private static boolean overlaps(Composite one, int start, Composite other) {
    for (int i = 0; start + i < one.size() && i < other.size(); i++) {
      if (!one.member(start + i).equals(other.member(i))) {
        return false;
      }
    }
    return true;
  }
}
