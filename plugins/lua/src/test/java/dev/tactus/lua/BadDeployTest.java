package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Scripts that write as they start and stop. */
class BadDeployTest extends LuaFixture {
  private static final String READ = "return vault:get 'total'";

  private void loader(String start) {
    script(
        "framework/loader.lua",
        """
        tactus = require "tactus"
        vault = tactus.store:group "vault"
        tactus.public_route(7, 1, function(request) return { value = load(request.data.code)() } end)
        """
            + start);
  }

  private void storeFiveHundredAndBreakTheLoader() {
    loader("");
    eval("vault:put('total', 500)");
    loader(
        """
        tactus.on_event("stop", function() vault:put("total", -1) end)
        vault:put("total", 0)
        error("a mistake at " .. vault:get "total")
        """);
  }

  @Test
  void aLoaderThatFailsWritesNothingAtAReloadOrABoot() {
    storeFiveHundredAndBreakTheLoader();

    assertThatThrownBy(() -> node.reload("lua", LuaPlugin.class))
        .hasMessageContaining("a mistake at 0");
    assertThat(eval(READ)).isEqualTo("500");
    assertThatThrownBy(node::restart).hasMessageContaining("a mistake at 0");
    loader("");
    node.restart();
    assertThat(eval(READ)).isEqualTo("500");
  }

  @Test
  void aScriptThatFailsLaterMakesNoLastSave() {
    String broken =
        """
        local tactus = require "tactus"
        tactus.on_event("stop", function() tactus.store:group "vault":put("total", 0) end)
        error "a mistake"
        """;
    script("keyed/guild.lua", broken);
    script("clerk.lua", broken);
    loader("");
    eval("vault:put('total', 500)");

    assertThat(eval("return (pcall(tactus.call, tactus.keyed('guild', 'owls'), 'hello'))"))
        .isEqualTo("false");
    attempt("tactus.launch 'clerk'");
    node.advance(Duration.ofSeconds(3));

    assertThat(logged("a mistake")).hasSizeGreaterThanOrEqualTo(2);
    assertThat(eval(READ)).isEqualTo("500");
  }

  @Test
  void anAssetThatIsNoJsonFailsTheReload() {
    script("rooms/dig.lua", "return { assets = { map = 'map.json' } }");
    script("map.json", "[1]");
    start();
    script("map.json", "[1,\n2,]");

    assertThatThrownBy(() -> node.reload("lua", LuaPlugin.class))
        .hasMessageContainingAll(scripts.resolve("map.json").toString(), "at line 2", "goes on");
  }

  @Test
  void aLoaderThatIsLeftOutWritesNothing() {
    builder.set("plugins.lua.exit_on_boot_error", "false");
    storeFiveHundredAndBreakTheLoader();

    node.restart();
    loader("");
    node.restart();

    assertThat(logged("loader.lua is left out")).hasSize(1);
    assertThat(eval(READ)).isEqualTo("500");
  }

  @Test
  void aLoaderThatStartsKeepsItsWritesAndIsToldWhyItStops() {
    loader(
        """
        starts = vault:increment("starts", 1)
        tactus.on_event("stop", function(reason) vault:put("stop " .. starts, reason) end)
        """);
    start();
    node.reload("lua", LuaPlugin.class);
    node.advance(Duration.ofSeconds(3));
    node.restart();

    assertThat(eval("return { starts, (vault:get 'stop 1'), (vault:get 'stop 2') }"))
        .isEqualTo("[3,\"reload\",\"shutdown\"]");
  }
}
