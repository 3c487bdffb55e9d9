package dev.tactus.core.capture;

/**
 * Says which parts of a view are entities, which a byte budget sends whole and one by one. A Lua
 * table or a map may also serve as a record, so this goes by what it holds.
 */
public final class Entities {
  /** An object with more keys than this is a map, whatever its values are. */
  private static final int MOST_FIELDS = 32;

  private Entities() {}

  /** Whether its members are entities. If not, there may be some deeper inside. */
  public static boolean areIn(Composite part, boolean isRoot) {
    Keys keys = part.keys();
    if (keys == null || keys.areNumbers()) {
      return isKeyedById(part);
    } else if (keys.areFields()) {
      return false;
    } else if (part.size() > MOST_FIELDS) {
      return true;
    }
    for (int i = 0; i < part.size(); i++) {
      if (isRoot || !(part.member(i) instanceof Composite member) || isKeyedById(member)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isKeyedById(Composite part) {
    Keys keys = part.keys();
    if (keys != null) {
      return keys.areNumbers() && !keys.areFields() && keys.size() > 0;
    }
    Keys ids = part.ids();
    return ids != null && ids.areDistinct();
  }
}
