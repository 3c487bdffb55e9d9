package dev.tactus.matchmaker;

import java.util.Comparator;

/**
 * What tickets must share to meet.
 *
 * @param terms their options and attributes, as JSON with sorted keys
 * @param gameTerms whether the game set the terms; such tickets never meet those whose client did
 */
record Pool(String kind, String terms, boolean gameTerms, boolean gameRule)
    implements Comparable<Pool> {
  private static final Comparator<Pool> ORDER =
      Comparator.comparing(Pool::kind)
          .thenComparing(Pool::terms)
          .thenComparing(Pool::gameTerms)
          .thenComparing(Pool::gameRule);

  /** Clients choose the terms, so a hash map needs an order to stay quick when hashes collide. */
  @Override
  public int compareTo(Pool other) {
    return ORDER.compare(this, other);
  }
}
