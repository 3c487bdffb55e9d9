package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tactus skynet CONFIG}, as a process. */
class SkynetTest {
  @TempDir Path folder;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @Test
  void runsAConfigsServicesUntilOneAborts() throws IOException {
    write(
        "etc/config",
        "\uFEFFthread = 2\r\nharbor = 1\r\nstart = 'main $ZONE'\r\ninclude 'paths'\r\ninclude 'deep'\r\n");
    write(
        "etc/paths",
        "luaservice = 'game/?.lua;game/?/init.lua' lua_path = 'lib/?.lua' preload = 'lib/first.lua'");
    // A config is read on the main thread, and this needs more stack than -Xss gives it below.
    write(
        "etc/deep",
        """
        local function deep(n)
          return n == 0 and 'x' or (('x'):gsub('.', function() return deep(n - 1) end))
        end
        deep(180)
        """);
    write("lib/first.lua", "GREETING = 'hello'");
    write("lib/skynet.lua", "error 'the bundled module comes first'");
    write("game/shop/prices.lua", "return { sword = 30 }");
    write(
        "game/shop/init.lua",
        """
        local skynet, prices = require "skynet", require "prices"
        skynet.dispatch("lua", function(_, _, item) skynet.retpack(prices[item] + 0) end)
        """);
    write(
        "game/main.lua",
        """
        local skynet, zone = require "skynet.manager", ...
        skynet.start(function()
          local shop = skynet.uniqueservice "shop"
          skynet.error(GREETING, SERVICE_NAME, zone, skynet.getenv "thread", skynet.call(shop, "lua", "sword"))
          skynet.error(pcall(skynet.call, shop, "lua", "shield"))
          skynet.error(pcall(require, "skynet.cluster"))
          pcall(skynet.newservice, "wide")
          assert(io.open("saved", "w")):write(zone):close()
          skynet.abort()
        end)
        """);

    Files.writeString(folder.resolve("game/wide.lua"), "return", StandardCharsets.UTF_16);

    TactusCommand.Result result =
        new TactusCommand(
                folder,
                Map.of("ZONE", "east", "JDK_JAVA_OPTIONS", "-Xss256k"),
                List.of("skynet", "etc/config"))
            .finish();

    assertThat(result.out())
        .containsSubsequence(
            "this node runs alone",
            "[:00000003] LAUNCH snlua main east\n",
            "[:00000003] hello main east 2 30\n",
            "game/shop/init.lua:2: attempt to perform arithmetic",
            "[:00000003] false call failed\n",
            "Tactus doesn't have yet",
            "game/wide.lua is UTF-16; save it as UTF-8");
    assertThat(result.status()).isZero();
    assertThat(folder.resolve("saved")).hasContent("east");
    assertThat(folder.resolve("data")).doesNotExist();
  }
}
