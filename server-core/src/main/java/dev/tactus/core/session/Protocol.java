package dev.tactus.core.session;

/** The types that are Tactus's own. */
public final class Protocol {
  public static final int SESSION = 1001;
  public static final int PING = 1;

  private Protocol() {}

  public static boolean isReserved(int type) {
    return type >= 1000 && type <= 1099;
  }
}
