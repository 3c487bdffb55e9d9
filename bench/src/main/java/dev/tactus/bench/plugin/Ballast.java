package dev.tactus.bench.plugin;

import java.util.ArrayList;
import java.util.List;

/** Holds memory in small objects, as a game's state does, so that a collection has work to do. */
final class Ballast {
  /** Each takes 64 bytes with its header. */
  private static final int OBJECTS_PER_KIB = 16;

  private final List<long[][]> kept = new ArrayList<>();

  void grow(int kib) {
    for (int i = 0; i < kib; i++) {
      kept.add(new long[OBJECTS_PER_KIB][6]);
    }
  }

  int kib() {
    return kept.size();
  }
}
