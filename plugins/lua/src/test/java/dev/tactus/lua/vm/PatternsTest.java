package dev.tactus.lua.vm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import party.iroiro.luajava.lua54.Lua54;

class PatternsTest {
  private static final int CASES = 10_000;

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void theGuardedFunctionsGiveWhatCGives(long seed) throws IOException {
    try (Lua54 lua = new Lua54()) {
      lua.openLibraries();
      lua.load(source("/random_patterns.lua"));
      lua.newTable();
      for (String module : List.of("patterns", "pattern", "matcher")) {
        lua.push(source("/lua/runtime/" + module + ".lua"));
        lua.setField(-2, module);
      }
      lua.push(seed);
      lua.push(CASES);
      lua.pCall(3, 1);

      assertThat(lua.toInteger(-1)).as("cases that matched").isGreaterThan(CASES / 10);
    }
  }

  private static String source(String path) throws IOException {
    try (InputStream file = PatternsTest.class.getResourceAsStream(path)) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }
}
