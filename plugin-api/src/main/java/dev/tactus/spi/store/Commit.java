package dev.tactus.spi.store;

import java.util.List;

/**
 * The result of a write.
 *
 * @param entries what each change left, in order. A delete gives "null" at revision 0. A put gives
 *     "null" too, so that no idempotency key holds a copy of a value that the writer has anyway.
 */
public record Commit(boolean applied, List<Entry> entries) {
  /** Nothing was written. */
  public static final Commit REFUSED = new Commit(false, List.of());
}
