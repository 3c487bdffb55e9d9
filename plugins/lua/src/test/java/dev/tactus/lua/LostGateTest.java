package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** A script that fails doesn't take its login gate with it. */
class LostGateTest extends LuaFixture {
  private static final String BANS = "service/bans.lua";
  private static final String LOADER = "framework/loader.lua";
  private static final String GATE =
      "tactus = require 'tactus' tactus.gate(function() tactus.refuse('banned', 'No.') end) ";

  private void assertLoginFails(String why) {
    assertThatThrownBy(() -> node.login("ann")).hasMessageContaining(why);
  }

  @Test
  void aScriptThatRunsOutOfMemoryKeepsPlayersOut() {
    builder.set("plugins.lua.max_memory_bytes", "2000000");
    eval(GATE);

    attempt("held = {} for i = 1, 1e7 do held[i] = 'x' .. i end");

    assertLoginFails("gone");
  }

  @Test
  void aScriptThatExitsTakesItsGateWithIt() {
    script(BANS, GATE + "require('skynet').exit()");
    eval("pcall(tactus.launch, 'bans')");

    assertThat(node.login("ann").player()).isNotNull();
  }

  @Test
  void aReloadMayDropAGateButNotLoseIt() throws IOException {
    script(BANS, GATE);
    script(LOADER, "pcall(require('tactus').launch, 'bans')");
    start();

    script(BANS, "error 'no list'");
    assertThatThrownBy(() -> node.reload("lua", LuaPlugin.class))
        .hasMessageContainingAll("lacks a login gate", "no list");
    Files.delete(scripts.resolve(BANS));
    Files.delete(scripts.resolve(LOADER));
    assertThatThrownBy(() -> node.reload("lua", LuaPlugin.class))
        .hasMessageContaining("there are no scripts");
    assertLoginFails("banned");

    script(LOADER, "");
    node.reload("lua", LuaPlugin.class);
    assertThat(node.login("ann").player()).isNotNull();
  }
}
