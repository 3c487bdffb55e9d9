package dev.tactus.core.state;

import dev.tactus.core.capture.Alignment;
import dev.tactus.core.capture.Composite;
import dev.tactus.core.capture.Keys;
import org.jspecify.annotations.Nullable;

/** Estimates the bytes of a change, well enough to compare it with others. */
final class ChangeSize {
  static final int OF_NUMBER = 2;

  private ChangeSize() {}

  /** {@code had} is null if the value is new. */
  static long of(@Nullable Object had, Object now) {
    if (now.equals(had)) {
      return 0;
    } else if (!(now instanceof Composite part)) {
      return OF_NUMBER + (now instanceof String text ? text.length() : 0L);
    } else {
      @Nullable Object[] old = oldMembers(had, part);
      long size = 1;
      for (int i = 0; i < old.length; i++) {
        size += of(old[i], part.member(i));
      }
      return size;
    }
  }

  /** The path to the innermost value that has most of the change, such as {@code /world/trail}. */
  static String pathOfMost(@Nullable Object had, Object now) {
    if (now instanceof Composite part) {
      long half = of(had, now) / 2;
      @Nullable Object[] old = oldMembers(had, part);
      Keys keys = part.keys();
      for (int i = 0; i < old.length; i++) {
        if (of(old[i], part.member(i)) > half) {
          String step = keys == null ? Integer.toString(i) : keys.name(i);
          return "/" + step + pathOfMost(old[i], part.member(i));
        }
      }
    }
    return "";
  }

  private static @Nullable Object[] oldMembers(@Nullable Object had, Composite part) {
    @Nullable Object[] members = new Object[part.size()];
    if (had instanceof Composite old && old.isList() == part.isList()) {
      int[] sources = Alignment.of(old, part);
      for (int i = 0; i < members.length; i++) {
        members[i] = sources[i] < 0 ? null : old.member(sources[i]);
      }
    }
    return members;
  }
}
