package dev.tactus.lua.vm;

import com.google.protobuf.ByteString;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import party.iroiro.luajava.LuaNatives;

/**
 * Moves strings and packed values between Java and the stack of one of a VM's threads.
 *
 * <p>Unpacking is done here because this code is shared and stays in the CPU's cache, while each VM
 * would have a cold copy of its own. Only calls that can't raise a Lua error are used.
 *
 * @param arrayMetatable the registry's reference to the metatable that marks an empty list
 */
record Stack(LuaNatives c, int arrayMetatable) {
  /** What {@link #pushValues} returns when it has pushed nothing. */
  static final int REFUSED = -1;

  private static final int SCRATCH_BYTES = 256 * 1024;
  private static final ThreadLocal<ByteBuffer> SCRATCH =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(SCRATCH_BYTES));

  /** As deep as JSON is parsed. */
  private static final int MAX_DEPTH = 1000;

  /** A table, a key, a value and its metatable. */
  private static final int SLOTS_A_LEVEL = 4;

  /** Lua gives a C function 20 free slots, so a usual message needn't ask for more. */
  private static final int FREE_SLOTS = 8;

  ByteString read(long thread, int index) {
    return c.luaJ_todirectbuffer(thread, index) instanceof ByteBuffer string
        ? ByteString.copyFrom(string)
        : ByteString.EMPTY;
  }

  void pushString(long thread, ByteString bytes) {
    ByteBuffer direct = scratch(bytes.size());
    bytes.copyTo(direct);
    c.luaJ_pushlstring(thread, direct, 0, bytes.size());
  }

  /** Lua copies from it before any Lua code runs, so a thread needs only one. */
  private static ByteBuffer scratch(int size) {
    return size <= SCRATCH_BYTES ? SCRATCH.get().clear() : ByteBuffer.allocateDirect(size);
  }

  /**
   * Returns how many values it has pushed; or {@link #REFUSED} if the bytes are not packed values,
   * or more than {@code most} of them.
   */
  int pushValues(long thread, ByteString packed, int most) {
    ByteBuffer in = packed.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    int top = c.lua_gettop(thread);
    int count = 0;
    try {
      while (in.hasRemaining() && count < most && push(thread, in, count, 0)) {
        count++;
        if (!in.hasRemaining()) {
          return count;
        }
      }
    } catch (BufferUnderflowException cutShort) {
      c.lua_settop(thread, top);
      return REFUSED;
    }
    c.lua_settop(thread, top);
    return packed.isEmpty() ? 0 : REFUSED;
  }

  /** Pushes one value above {@code used} others, and returns whether it could. */
  private boolean push(long thread, ByteBuffer in, int used, int depth) {
    if (used >= FREE_SLOTS && c.lua_checkstack(thread, SLOTS_A_LEVEL) == 0) {
      return false;
    }
    int tag = Byte.toUnsignedInt(in.get());
    if (tag >= Packed.SHORT_STRING) {
      return pushString(thread, in, tag - Packed.SHORT_STRING);
    } else if (tag >= Packed.SMALL_INTEGER) {
      c.lua_pushinteger(thread, (long) tag - Packed.SMALL_INTEGER);
      return true;
    }
    switch (tag) {
      case Packed.NIL -> c.lua_pushnil(thread);
      case Packed.FALSE, Packed.TRUE -> c.lua_pushboolean(thread, tag == Packed.TRUE ? 1 : 0);
      case Packed.INTEGER -> c.lua_pushinteger(thread, in.getLong());
      case Packed.FLOAT -> c.lua_pushnumber(thread, in.getDouble());
      case Packed.EMPTY_ARRAY -> pushEmptyArray(thread);
      case Packed.STRING -> {
        return pushString(thread, in, in.getInt());
      }
      case Packed.TABLE -> {
        return depth < MAX_DEPTH && pushTable(thread, in, used, depth + 1);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean pushString(long thread, ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      return false;
    }
    c.luaJ_pushlstring(thread, scratch(length).put(0, in, in.position(), length), 0, length);
    in.position(in.position() + length);
    return true;
  }

  private void pushEmptyArray(long thread) {
    c.lua_createtable(thread, 0, 0);
    c.luaJ_rawgeti(thread, c.getRegistryIndex(), arrayMetatable);
    c.luaJ_setmetatable(thread, -2);
  }

  private boolean pushTable(long thread, ByteBuffer in, int used, int depth) {
    boolean hasItems = !takeEnd(in);
    c.lua_createtable(
        thread, hasItems ? 2 : 0, hasItems ? 0 : 2); // Avoids the table's first two rehashes.
    for (int index = 1; hasItems; index++, hasItems = !takeEnd(in)) {
      if (!push(thread, in, used + 1, depth)) {
        return false;
      }
      c.lua_rawseti(thread, -2, index);
    }
    while (!takeEnd(in)) {
      if (isNan(in) || !push(thread, in, used + 1, depth) || !push(thread, in, used + 2, depth)) {
        return false;
      }
      c.lua_rawset(thread, -3);
    }
    return true;
  }

  private static boolean takeEnd(ByteBuffer in) {
    boolean isEnd = in.get() == Packed.NIL;
    if (!isEnd) {
      in.position(in.position() - 1);
    }
    return isEnd;
  }

  /** NaN as a table's key raises an error, and an error outside Lua code ends the process. */
  private static boolean isNan(ByteBuffer in) {
    return in.remaining() > Double.BYTES
        && in.get(in.position()) == Packed.FLOAT
        && Double.isNaN(in.getDouble(in.position() + 1));
  }
}
