package dev.tactus.lua;

import com.google.protobuf.ByteString;

/**
 * A message from one Lua service to another.
 *
 * @param session the sender's own number; 0 if it awaits no answer
 */
record Packet(int protocol, long session, long source, boolean isCall, ByteString bytes) {
  static final String METHOD = "lua:packet";
  static final int TEXT = 0;
  static final int LUA = 10;

  record Answer(ByteString bytes) {}
}
