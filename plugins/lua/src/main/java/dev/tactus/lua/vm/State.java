package dev.tactus.lua.vm;

import com.google.protobuf.ByteString;
import party.iroiro.luajava.JFunction;
import party.iroiro.luajava.LuaNatives;
import party.iroiro.luajava.lua54.Lua54;

/** The native state, and the few calls of the binding that are safe. */
final class State implements AutoCloseable {
  private static final int DISPATCHER = 1;

  /** The one function whose numbers aren't packed, since a room may call it in a tight loop. */
  private static final int STRICT_MATH = -7;

  /** The most values that Java unpacks for Lua: {@code host.dispatch} has no more parameters. */
  private static final int MOST_AHEAD = 4;

  /**
   * Java doesn't unpack longer messages: Lua may only forward them, and one more call costs little
   * beside their size.
   */
  private static final int LONGEST_AHEAD = 512;

  private static final ByteString NOT_PACKED =
      Packed.of(false, null, null, "these bytes are not packed values");

  /** The one function that Lua calls. It never throws, and it returns packed values. */
  interface Host {
    ByteString call(int function, long session, ByteString arguments, ByteString commands);
  }

  private final Lua54 lua = new Lua54();
  private final LuaNatives c = lua.getLuaNatives();
  private final long main = lua.getPointer();
  private final Stack stack;

  State() {
    c.lua_createtable(main, 0, 0);
    stack = new Stack(c, c.luaL_ref(main, c.getRegistryIndex()));
  }

  /** Runs the first chunk, and leaves the function that it returns on the stack. */
  void boot(ByteString packedChunk, Host host, ByteString profile, boolean seesJava) {
    c.luaL_openlibs(main);
    if (seesJava) {
      c.luaJ_initloader(main);
    }
    c.lua_settop(main, 0);
    c.luaJ_getglobal(main, "load");
    call(stack.pushValues(main, packedChunk, 1));
    lua.push((JFunction) thread -> answer(thread.getPointer(), host));
    c.luaJ_rawgeti(main, c.getRegistryIndex(), stack.arrayMetatable());
    call(2 + stack.pushValues(main, profile, 1));
  }

  private int answer(long thread, Host host) {
    int function = (int) c.lua_tointeger(thread, 1);
    long second = c.lua_tointeger(thread, 2);
    if (function == STRICT_MATH) {
      double x = c.lua_tonumber(thread, 3);
      c.lua_pushnumber(thread, StrictFunctions.apply((int) second, x, c.lua_tonumber(thread, 4)));
      return 1;
    }
    ByteString results = host.call(function, second, stack.read(thread, 3), stack.read(thread, 4));
    int count = stack.pushValues(thread, results, Integer.MAX_VALUE);
    return count != Stack.REFUSED ? count : stack.pushValues(thread, NOT_PACKED, Integer.MAX_VALUE);
  }

  /**
   * Gives Lua an event, and returns the commands that are left when it is over. If the bytes may be
   * packed values, those go along, which spares Lua a call of Java.
   */
  ByteString dispatch(
      int event, long a, long b, long third, long ticket, ByteString bytes, boolean mayBePacked) {
    c.lua_pushvalue(main, DISPATCHER);
    c.lua_pushinteger(main, event);
    c.lua_pushinteger(main, a);
    c.lua_pushinteger(main, b);
    c.lua_pushinteger(main, third);
    c.lua_pushinteger(main, ticket);
    stack.pushString(main, bytes);
    try {
      call(mayBePacked && bytes.size() <= LONGEST_AHEAD ? 6 + pushAhead(bytes) : 6);
      return stack.read(main, -1);
    } finally {
      c.lua_settop(main, DISPATCHER);
    }
  }

  /** Pushes the values and, below them, their count. Returns how many slots that took. */
  private int pushAhead(ByteString bytes) {
    int count = stack.pushValues(main, bytes, MOST_AHEAD);
    if (count <= 0) {
      return 0;
    }
    c.lua_pushinteger(main, count);
    c.lua_insert(main, -count - 1);
    return count + 1;
  }

  private void call(int arguments) {
    if (c.lua_pcall(main, arguments, 1, 0) != 0) {
      throw new ScriptError(stack.read(main, -1).toStringUtf8(), "");
    }
  }

  @Override
  public void close() {
    lua.close();
  }
}
