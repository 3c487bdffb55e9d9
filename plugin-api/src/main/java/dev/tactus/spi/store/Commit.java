package dev.tactus.spi.store;

import java.util.List;

/**
 * The result of a write.
 *
 * @param entries what each change left, in order; a delete leaves "null" at revision 0
 */
public record Commit(boolean applied, List<Entry> entries) {
  /** Nothing was written. */
  public static final Commit REFUSED = new Commit(false, List.of());
}
