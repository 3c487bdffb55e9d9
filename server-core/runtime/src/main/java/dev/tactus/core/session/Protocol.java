package dev.tactus.core.session;

/** The types and actions that are Tactus's own. */
public final class Protocol {
  public static final int VERSION = 1;

  /** The version of binary state. A client names the highest that it reads. */
  public static final int DELTAS = 1;

  public static final int SESSION = 1001;
  public static final int PING = 1;
  public static final int LOGIN = 2;
  public static final int RESUME = 3;
  public static final int LOGOUT = 4;
  public static final int LINK = 5;
  public static final int OPEN_DATAGRAMS = 6;
  public static final int KICKED = 100;
  public static final int ANNOUNCEMENT = 101;

  public static final int ROOMS = 1002;
  public static final int JOIN_OR_CREATE = 1;
  public static final int CREATE = 2;
  public static final int JOIN = 3;
  public static final int LEAVE = 4;
  public static final int LIST = 5;
  public static final int CONTROL = 6;
  public static final int STATE = 100;
  public static final int PATCH = 101;
  public static final int CLOSED = 102;
  public static final int POSITION = 103;
  public static final int PAUSED = 104;
  public static final int INPUT_REFUSED = 106;

  public static final int IN_ROOM = 1003;

  static final int MATCHMAKER = 1004;

  // These are the first bytes of binary messages.
  static final byte FRAME_WITH_PROGRESS = 1;
  static final byte DATAGRAM_STATE = 2;
  static final byte ACKNOWLEDGEMENT = 3;
  static final byte JSON_INPUTS = 4;
  static final byte PROTOBUF_INPUTS = 5;
  static final byte TRANSIENT_PUSH = 6;

  private Protocol() {}

  /** Throws for a type that the core serves. From 1004 on, plugins serve Tactus's own types. */
  public static int forPlugins(int type) {
    if (type >= 1000 && type <= IN_ROOM) {
      throw new IllegalArgumentException("type " + type + " is one of Tactus's own");
    }
    return type;
  }
}
