package dev.tactus.core.capture;

/**
 * Says which parts of a view are entities, which a byte budget sends whole and one by one. A Lua
 * table or a map may also serve as a record, so this goes by what it holds.
 */
public final class Entities {
  /** An object with more keys than this is a map, whatever its values are. */
  private static final int MOST_FIELDS = 32;

  /** Something that holds no more entities than this is still sent whole. */
  private static final int MOST_HELD = 32;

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

  /**
   * Whether a member of a part with entities, such as a level, is only a container of others. It
   * must hold more than the part does, so that a crowd with large inventories can still wait.
   */
  public static boolean isContainer(Composite part, int index) {
    int most = Math.max(MOST_HELD, part.size());
    return part.member(index) instanceof Composite member
        && member.valueCount() > most
        && countIn(member) > most;
  }

  private static int countIn(Composite part) {
    int each = part.depth() > 1 && areIn(part, false) ? 1 : 0;
    int count = 0;
    for (int i = 0; part.depth() > 1 && i < part.size(); i++) {
      count += part.member(i) instanceof Composite member ? each + countIn(member) : 0;
    }
    return count;
  }

  private static boolean isKeyedById(Composite part) {
    Keys keys = part.keys();
    if (keys != null) {
      return keys.areNumbers() && !keys.areFields() && keys.size() > 0;
    }
    Keys ids = part.ids();
    // Ids that are often repeated name kinds of things, such as tiles.
    return ids != null && ids.repeats() <= ids.size() / 4;
  }
}
