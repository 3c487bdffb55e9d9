package dev.tactus.client;

import org.jspecify.annotations.Nullable;

/** An envelope for the server, without its index. */
record Outgoing(int type, int action, @Nullable String room, @Nullable String key, Data data) {
  Outgoing {
    if (type < 0 || action < 0) {
      throw new IllegalArgumentException("a type and an action can't be negative");
    }
    if (key != null && key.isEmpty()) {
      throw new IllegalArgumentException("a key can't be empty");
    }
  }

  static Outgoing of(int type, int action, @Nullable Object data) {
    return new Outgoing(type, action, null, null, Data.of(data));
  }
}
