package dev.tactus.core.recovery;

import java.io.IOException;

/** Ends a replay that fills the heap, before that ends the process. */
final class HeapCheck {
  /** Past this share of the heap, a collection finds out how much of that is garbage. */
  private static final double SUSPICIOUS = 0.9;

  private static final double FULL = 0.85;

  static final class HeapFullException extends IOException {
    private static final long serialVersionUID = 1;

    HeapFullException(long heapBytes) {
      super("its replay doesn't fit the heap of " + (heapBytes >> 20) + " MiB");
    }
  }

  private HeapCheck() {}

  static void requireSpace() throws HeapFullException {
    if (usedShare() > SUSPICIOUS) {
      System.gc();
      if (usedShare() > FULL) {
        throw new HeapFullException(Runtime.getRuntime().maxMemory());
      }
    }
  }

  private static double usedShare() {
    Runtime jvm = Runtime.getRuntime();
    return (double) (jvm.totalMemory() - jvm.freeMemory()) / jvm.maxMemory();
  }
}
