package dev.tactus.lua.vm;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import party.iroiro.luajava.JFunction;
import party.iroiro.luajava.LuaNatives;
import party.iroiro.luajava.lua54.Lua54;

/** The native state, and the few calls of the binding that are safe. */
final class State implements AutoCloseable {
  private static final int SCRATCH_BYTES = 256 * 1024;
  private static final int DISPATCHER = 1;
  private static final ThreadLocal<ByteBuffer> SCRATCH =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(SCRATCH_BYTES));

  /** The one function that Lua calls. It never throws, and null is no result. */
  interface Host {
    @Nullable ByteString call(
        int function, long session, ByteString arguments, ByteString commands);
  }

  private final Lua54 lua = new Lua54();
  private final LuaNatives c = lua.getLuaNatives();
  private final long main = lua.getPointer();

  /** Runs the first chunk, and leaves the function that it returns on the stack. */
  void boot(ByteString chunk, Host host, ByteString profile, boolean seesJava) {
    c.luaL_openlibs(main);
    if (seesJava) {
      c.luaJ_initloader(main);
    }
    c.lua_settop(main, 0);
    c.luaJ_loadbuffer(main, direct(chunk), 0, chunk.size(), "boot");
    lua.push((JFunction) thread -> answer(thread.getPointer(), host));
    push(main, profile);
    call(2);
  }

  private int answer(long thread, Host host) {
    ByteString result =
        host.call(
            (int) c.lua_tointeger(thread, 1),
            c.lua_tointeger(thread, 2),
            read(thread, 3),
            read(thread, 4));
    if (result == null) {
      return 0;
    }
    push(thread, result);
    return 1;
  }

  /** Gives Lua an event, and returns the commands that are left when it is over. */
  ByteString dispatch(int event, long a, long b, long third, long ticket, ByteString bytes) {
    c.lua_pushvalue(main, DISPATCHER);
    c.lua_pushinteger(main, event);
    c.lua_pushinteger(main, a);
    c.lua_pushinteger(main, b);
    c.lua_pushinteger(main, third);
    c.lua_pushinteger(main, ticket);
    push(main, bytes);
    try {
      call(6);
      return read(main, -1);
    } finally {
      c.lua_settop(main, DISPATCHER);
    }
  }

  private void call(int arguments) {
    if (c.lua_pcall(main, arguments, 1, 0) != 0) {
      throw new ScriptError(read(main, -1).toStringUtf8(), "");
    }
  }

  private void push(long thread, ByteString bytes) {
    c.luaJ_pushlstring(thread, direct(bytes), 0, bytes.size());
  }

  /** Lua copies from it before any Lua code runs, so a thread needs only one. */
  private static ByteBuffer direct(ByteString bytes) {
    ByteBuffer buffer =
        bytes.size() <= SCRATCH_BYTES
            ? SCRATCH.get().clear()
            : ByteBuffer.allocateDirect(bytes.size());
    bytes.copyTo(buffer);
    return buffer;
  }

  private ByteString read(long thread, int index) {
    return c.luaJ_todirectbuffer(thread, index) instanceof ByteBuffer string
        ? ByteString.copyFrom(string)
        : ByteString.EMPTY;
  }

  @Override
  public void close() {
    lua.close();
  }
}
