package util;

/** A game's helper, in a package that has nothing in common with its extension's. */
public final class Serials {
  private static int last;

  private Serials() {}

  public static int next() {
    return ++last;
  }
}
