package dev.tactus.lua.vm;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.tactus.fuzz.Seeds;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code skynet.pack} and {@code skynet.unpack}, in a real VM, where a slip ends the process. */
class SerialiserFuzz {
  /** Unpacks each event's bytes, and answers with those values packed, or with nothing. */
  private static final String ROUND_TRIP =
      """
      local call_java, ARRAY, pack_lua = ...
      local modules = { std = { next = next, debug = debug, call_java = call_java }, array_metatable = ARRAY }
      local packing = load(pack_lua)(function(name) return modules[name] end)

      local function same(a, b)
        if type(a) ~= "table" or type(b) ~= "table" then
          return math.type(a) == math.type(b) and (a == b or a ~= a and b ~= b)
        end
        local balance = 0
        for key, value in next, a do
          balance = balance + 1
          if type(key) ~= "table" and not same(value, b[key]) then return false end
        end
        for _ in next, b do balance = balance - 1 end
        return balance == 0 and getmetatable(a) == getmetatable(b)
      end

      local function repack(ok, ...)
        if not ok then
          assert((...):find "not packed values", ...)
          return ""
        end
        local packed, bytes = pcall(packing.pack, ...)
        if not packed then
          assert(bytes:find "nests over", bytes)
          return ""
        end
        assert(same(table.pack(...), table.pack(packing.unpack(bytes))), "the values have changed")
        return bytes
      end

      return function(_, _, _, _, _, bytes)
        return repack(pcall(packing.unpack, bytes))
      end
      """;

  private static State state;

  @BeforeAll
  static void boot() {
    state = new State();
    state.boot(
        Packed.of(ROUND_TRIP),
        (function, session, arguments, commands) -> Functions.SUCCESS.concat(arguments),
        new Library().find("runtime/pack"),
        false);
  }

  @AfterAll
  static void close() {
    state.close();
  }

  static Stream<byte[]> seeds() {
    return Seeds.luaValues();
  }

  @MethodSource("seeds")
  @FuzzTest
  void whatLuaUnpacksItCanPackAgainForItselfAndForJava(byte[] bytes) {
    ByteString repacked = state.dispatch(0, 0, 0, 0, 0, ByteString.copyFrom(bytes), true);
    try {
      Packed.read(repacked);
    } catch (IllegalArgumentException onlyForLua) {
      assertThat(onlyForLua).hasMessageContaining("key");
    }
  }
}
