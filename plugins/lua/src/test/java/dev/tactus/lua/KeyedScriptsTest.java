package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The scripts in {@code keyed/}. */
class KeyedScriptsTest extends LuaFixture {
  private static final Duration IDLE = Duration.ofSeconds(75);

  private static final String COUNTER =
      """
      local tactus, key = require "tactus", ...
      local saved = tactus.store:group(key)
      local count, notes = saved:get "count" or 0, {}
      tactus.on("add", function(amount) count = count + amount return count end)
      tactus.on("key", function() return key end)
      tactus.on("self", function() return tactus.self end)
      tactus.on("note", function(note) notes[#notes + 1] = note return table.concat(notes, " ") end)
      tactus.on("refuse", function() tactus.refuse("no_way", "No.") end)
      tactus.on("remind", function(seconds) tactus.after(seconds, function() end) end)
      tactus.every(1, function() end)
      tactus.on_event("stop", function() saved:put("count", count) end)
      """;

  @BeforeEach
  void writeCounter() {
    script("keyed/counter.lua", COUNTER);
  }

  private static String calling(String type, String key, String message) {
    return "return tactus.call(tactus.keyed('%s', %s), %s)".formatted(type, key, message);
  }

  private String call(String key, String message) {
    return eval(calling("counter", key, message));
  }

  private String outcome(String code) {
    Reply reply = attempt(code);
    return reply.code() + " " + reply.reason();
  }

  @Test
  void eachKeyHasOneServiceWhichIsToldItsKey() {
    assertThat(call("'a'", "'add', 2")).isEqualTo("2");
    assertThat(call("'a'", "'add', 3")).isEqualTo("5");
    assertThat(call("'b'", "'add', 1")).isEqualTo("1");
    assertThat(call("' Rød  sol '", "'key'")).isEqualTo(" Rød  sol ");
    assertThat(call("42", "'self'")).isEqualTo(call("'42'", "'self'"));
    assertThat(outcome(calling("counter", "'a'", "'refuse'"))).isEqualTo("422 no_way");
    assertThat(outcome(calling("counter", "'a'", "'absent'"))).isEqualTo("404 no_method");
  }

  @Test
  void messagesWaitInOrderWhileTheScriptStarts() {
    script("keyed/counter.lua", "require('tactus').sleep(1)\n" + COUNTER);

    assertThat(
            eval(
                """
                local counter = tactus.keyed("counter", "a")
                for i = 1, 6 do
                  tactus.send(counter, "note", i)
                  tactus.sleep(0.25)
                end
                return tactus.call(counter, "note", 7)
                """))
        .isEqualTo("1 2 3 4 5 6 7");
  }

  @Test
  void aStartingScriptHoldsTenThousandMessages() {
    script("keyed/counter.lua", "require('tactus').sleep(5)\n" + COUNTER);
    eval("for _ = 1, 10000 do tactus.send(tactus.keyed('counter', 'a'), 'add', 1) end");

    assertThat(outcome(calling("counter", "'a'", "'add', 1"))).isEqualTo("503 overloaded");
    node.advance(Duration.ofSeconds(6));
    assertThat(call("'a'", "'add', 0")).isEqualTo("10000");
  }

  @Test
  void aHeldMessageKeepsItsIdempotencyKey() {
    script(
        "keyed/purse.lua",
        """
        local tactus = require "tactus"
        tactus.sleep(1)
        tactus.on("pay", function() return tactus.store:group("purse"):increment "coins" end)
        """);
    eval("tactus.route(7, 2, function() " + calling("purse", "'a'", "'pay'") + " end)");
    TestClient ann = node.login("ann");

    assertThat(ann.request(7, 2, null, "once").data(Long.class)).isEqualTo(1);
    assertThat(ann.request(7, 2, null, "once").data(Long.class)).isEqualTo(1);
    assertThat(ann.request(7, 2, null, "twice").data(Long.class)).isEqualTo(2);
  }

  @Test
  void anIdleServiceStopsAndTheNextReadsItsLastSave() {
    call("'a'", "'add', 5");
    String first = call("'a'", "'self'");

    node.advance(IDLE);

    assertThat(call("'a'", "'self'")).isNotEqualTo(first);
    assertThat(call("'a'", "'add', 1")).isEqualTo("6");
  }

  @Test
  void aOneShotTimerKeepsItRunning() {
    call("'a'", "'remind', 300");
    String first = call("'a'", "'self'");

    node.advance(IDLE);

    assertThat(call("'a'", "'self'")).isEqualTo(first);
  }

  @Test
  void aReloadStartsTheNewScriptOnTheOldOnesSave() {
    call("'a'", "'add', 5");
    script("keyed/counter.lua", COUNTER.replace("count + amount", "count + 10 * amount"));

    node.reload("lua", LuaPlugin.class);

    assertThat(call("'a'", "'add', 1")).isEqualTo("15");
  }

  @Test
  void aScriptThatFailsIsLoggedOnceAndTriedAgainAtTheNextCall() {
    script("keyed/early.lua", "error 'at once'");
    script("keyed/late.lua", "require('tactus').sleep(1) error 'after a wait'");
    script("keyed/typo.lua", "return = 1");

    for (int attempt = 1; attempt <= 2; attempt++) {
      for (String type : List.of("early", "late", "typo")) {
        assertThat(outcome(calling(type, "'a'", "'any'"))).isEqualTo("503 launch_failed");
        assertThat(logged("keyed/" + type + ".lua:1:")).hasSize(attempt);
      }
    }
  }

  @Test
  void aScriptHasAMinuteToStart() {
    script("keyed/slow.lua", "require('tactus').sleep(1000)");
    eval("tactus.send(tactus.keyed('slow', 'a'), 'any')");

    node.advance(Duration.ofSeconds(59));
    assertThat(logged("failed to start")).isEmpty();
    node.advance(Duration.ofSeconds(2));
    assertThat(logged("keyed/slow.lua failed to start")).hasSize(1);
  }

  @Test
  void mistakesAreNamed() {
    for (String key : List.of("''", "nil", "{}", "1.5", "'\\xff'", "('k'):rep(513)")) {
      assertThat(outcome(calling("counter", key, "'key'"))).as(key).isEqualTo("400 bad_data");
    }
    assertThat(attempt(calling("countr", "'a'", "'key'")).message())
        .contains("no keyed service type 'countr'", "counter");
    assertThat(outcome(calling("other/counter", "'a'", "'key'"))).isEqualTo("404 no_service");
    assertThat(attempt(calling("counter", "'a'", "'add', 1, 2")).message()).contains("one value");
  }

  @Test
  void aTypeMayNotHaveOneOfThePluginsOwnNames() {
    script("keyed/service.lua", "");

    assertThatThrownBy(this::start).hasMessageContaining("keyed/service.lua needs another name");
  }

  @Test
  void whatItLaunchesStopsWithItButTheDatacenterStays() {
    script("helper.lua", "require('tactus').register 'helper'");
    script(
        "keyed/boss.lua",
        """
        local tactus = require "tactus"
        tactus.launch "helper"
        tactus.on("set", function(value) require("skynet.datacenter").set("answer", value) end)
        """);
    eval(calling("boss", "'a'", "'set', 42"));
    String hasHelper = "return tactus.send('helper', 'any')";
    assertThat(eval(hasHelper)).isEqualTo("true");

    node.advance(IDLE);

    assertThat(eval(hasHelper)).isEqualTo("false");
    assertThat(eval("return require('skynet.datacenter').get 'answer'")).isEqualTo("42");
  }

  @Test
  void javaAndLuaCallEachOthersKeyedServices() {
    ServiceProvider shop =
        plugin -> List.of(ServiceType.keyed("till", (context, key) -> new Till(context, key)));
    builder.plugin("shop", shop);

    assertThat(eval(calling("shop/till", "'a'", "'add', 4"))).isEqualTo("4");
    assertThat(call("'a'", "'add', 1")).isEqualTo("5");
  }

  /** Passes each call on to Lua's counter of the same key. */
  private static final class Till implements Service {
    Till(ServiceContext context, String key) {
      context.on(
          "add",
          Long.class,
          call ->
              call.replyWith(
                  context.keyed("lua/counter", key).call("add", call.data(), Long.class)));
    }
  }

  @Test
  void theManualsExampleRuns() throws IOException {
    String page = Files.readString(Path.of("../../docs/games/lua.md"));
    String[] blocks = page.substring(page.indexOf("## Keyed services")).split("```lua\n|```", -1);
    script("keyed/guild.lua", blocks[1]);
    script("framework/loader.lua", blocks[3]);
    start();
    Map<String, String> owls = Map.of("guild", "owls");

    node.login("ann").request(7, 2, owls);
    node.advance(IDLE);

    assertThat(node.login("bob").request(7, 2, owls, JsonNode.class))
        .hasToString("{\"members\":2}");
  }
}
