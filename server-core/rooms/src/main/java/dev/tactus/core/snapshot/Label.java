package dev.tactus.core.snapshot;

import java.util.List;

/**
 * What a snapshot says of a shape, which is enough for another build to read it by field name.
 *
 * @param name that of the class, or of a shape that stands for several of the JDK's classes
 * @param depth how many of the game's classes it consists of: itself and its superclasses
 * @param fields the names of the first parts
 */
record Label(String name, int depth, List<String> fields) {
  Label(String name) {
    this(name, 0, List.of());
  }

  String simpleName() {
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }
}
