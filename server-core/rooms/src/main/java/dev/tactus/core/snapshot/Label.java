package dev.tactus.core.snapshot;

import java.util.List;

/**
 * What a snapshot says of a shape, which is enough for another build to read it by field name.
 *
 * @param name the {@link StableNames stable name} of the class, or that of a shape that stands for
 *     several of the JDK's classes
 * @param depth how many of the game's classes it consists of: itself and its superclasses
 * @param fields the names of the first parts
 */
record Label(String name, int depth, List<String> fields) {
  Label(String name) {
    this(name, 0, List.of());
  }

  String className() {
    return StableNames.compilersName(name);
  }

  String simpleName() {
    String full = className();
    return full.substring(Math.max(full.lastIndexOf('.'), full.lastIndexOf('$')) + 1);
  }
}
