package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SkynetApiTest extends LuaFixture {
  @BeforeEach
  void worker() {
    script(
        "worker.lua",
        """
        local skynet = require "skynet"
        skynet.info_func(function(word) return { word = word } end)
        require("skynet.debug").reg_debugcmd("TWICE", function(n) skynet.retpack(2 * n) end)
        skynet.dispatch("lua", function(_, _, delay, value)
          skynet.sleep(delay)
          if not skynet.retpack(assert(value)) then skynet.error "the caller is gone" end
        end)
        """);
  }

  /** Runs the code for up to five seconds of the node's time. */
  private String play(String code) {
    eval(
        """
        local lines = {}
        function say(...)
          local words = table.pack(...)
          for i = 1, words.n do words[i] = tostring(words[i]) end
          lines[#lines + 1] = table.concat(words, " ")
        end
        function said() return table.concat(lines, ", ") end
        worker = skynet.newservice "worker"
        skynet.fork(function() xpcall(function() %s end, say) end)
        """
            .formatted(code));
    node.advance(Duration.ofSeconds(5));
    return eval("return said()");
  }

  @Test
  void forksRunAfterWakeupsAndTimeoutsInTheOrderSet() {
    assertThat(
            play(
                """
                skynet.timeout(2, function() say "late" end)
                skynet.timeout(1, function() say "first"; skynet.fork(say, "fork"); skynet.wakeup "nap" end)
                skynet.timeout(1, function() say "second" end)
                say(skynet.sleep(100, "nap"))
                """))
        .isEqualTo("first, BREAK, fork, second, late");
  }

  @Test
  void selectGivesAnswersAsTheyCome() {
    assertThat(
            play(
                """
                for call, results in skynet.request { worker, "lua", 3, "slow" } { worker, "lua", 1, "quick" }
                  { worker, "lua", 2, id = "failed" } { ".nobody", "lua", id = "absent" } :select() do
                  say(call.id or results.n, results and results[1])
                end
                """))
        .isEqualTo("absent nil, 1 quick, failed false, 1 slow");
  }

  @Test
  void selectEndsAtItsTimeoutOrABreakAndLeavesNothing() {
    assertThat(
            play(
                """
                local batch = skynet.request():add { worker, "lua", 1, "a" }:add { worker, "lua", 50, "b" }
                for _, results in batch:select(10) do say(results[1]) end
                say(batch.timeout)
                batch = skynet.request { worker, "lua", 1, "c" } { worker, "lua", 2, "d" }
                for _, results in batch:select(10) do say(results[1]); break end
                say(skynet.task())
                skynet.sleep(100)
                say(batch.timeout)
                """))
        .isEqualTo("a, true, c, 0, nil");
  }

  @Test
  void aMessageToAServiceThatIsGoneSaysSo() {
    script(
        "hasty.lua",
        """
        local skynet = require "skynet"
        skynet.timeout(1, skynet.exit)
        skynet.fork(skynet.call, tonumber((...)), "lua", 5, true)
        """);
    assertThat(
            play(
                """
                skynet.newservice("hasty", worker)
                skynet.sleep(10)
                say(skynet.send(worker, "debug", "PING"))
                skynet.kill(worker)
                say(skynet.send(worker, "debug", "PING"), skynet.send(".nobody", "lua"))
                """))
        .isEqualTo("0, nil nil");
    assertThat(logged("the caller is gone")).hasSize(1);
  }

  @Test
  void taskShowsWhatWaitsAndKillthreadEndsIt() {
    assertThat(
            play(
                """
                skynet.trace_timeout(true)
                local timer = skynet.timeout(9, function() say "timeout ran" end)
                local sleeper = skynet.fork(function()
                  local _ <close> = setmetatable({}, { __close = function() say "closed" end })
                  skynet.sleep(9)
                  say "sleeper ran"
                end)
                skynet.killthread(skynet.fork(say, "fork ran"))
                skynet.yield()
                local stacks = {}
                skynet.task(stacks)
                say(skynet.task(), skynet.task(timer):match "^TIMER %d+%+(9)", skynet.task "init")
                say(stacks[tostring(sleeper) .. " session: " .. skynet.task(sleeper)]:match "test:%d+" ~= nil)
                say(skynet.killthread(timer) == timer, skynet.killthread(sleeper) == sleeper)
                say(skynet.task(), skynet.task(timer), skynet.killthread(timer), (skynet.wakeup(sleeper)))
                """))
        .isEqualTo("2 9 nil, true, closed, true true, 0 No session nil nil");
  }

  @Test
  void everyServiceAnswersTheDebugProtocol() {
    assertThat(
            play(
                """
                local function ask(...) return skynet.call(worker, "debug", ...) end
                skynet.fork(function() say("link", (pcall(ask, "LINK"))) end)
                skynet.fork(function() say("call", (pcall(skynet.call, worker, "lua", 100, true))) end)
                skynet.sleep(1)
                local stat = ask "STAT"
                say(stat.task, stat.mqlen, stat.message >= 3, stat.cpu > 0, ask "MEM" > 10)
                say(ask("INFO", "hi").word, ask("TWICE", 4), ask("SUPPORT", "lua"), ask("SUPPORT", "text"))
                say(next(ask "UNIQTASK"):match "^%d+", (pcall(ask, "NOTHING")))
                ask("KILLTASK", next(ask "TASK"):match "0x%x+")
                skynet.send(worker, "debug", "EXIT")
                """))
        .isEqualTo("1 0 true true true, hi 8 true false, 1 false, call false, link false");
  }

  @Test
  void mqlenCountsWhatIsInTheMailbox() {
    assertThat(
            play(
                """
                for _ = 1, 3 do skynet.send(skynet.self(), "debug", "PING") end
                say(skynet.mqlen(), skynet.stat "mqlen", skynet.stat "endless", skynet.stat "time" > 0)
                """))
        .isEqualTo("3 3 0 true");
  }

  @Test
  void aSkynetCoroutineMayWait() {
    assertThat(
            play(
                """
                local co, task = require "skynet.coroutine", coroutine.running()
                local outer = co.create(function(a)
                  local inner = co.wrap(function() co.yield(skynet.call(worker, "lua", 2, a), co.thread() == task) end)
                  return co.yield(inner())
                end)
                skynet.timeout(1, function() say(co.status(outer), (co.resume(outer))) end)
                say(co.resume(outer, "a"))
                say(co.status(outer), co.resume(outer, "b"))
                say(co.resume(outer))
                say(co.resume(coroutine.create(print)))
                say(select(2, pcall(coroutine.wrap(co.wrap(skynet.yield)))):match "can't wait here")
                """))
        .isEqualTo(
            "blocked false, true a true, suspended true b, false cannot resume dead coroutine,"
                + " false cannot resume none skynet coroutine, can't wait here");
  }

  @Test
  void aProfileLeavesOutWhatRunsWhileItWaits() {
    assertThat(
            play(
                """
                local profile, other = require "skynet.profile"
                skynet.fork(function()
                  profile.start()
                  for _ = 1, 100000 do end
                  other = profile.stop()
                end)
                local before = skynet.stat "cpu"
                profile.start()
                say((pcall(profile.start)))
                skynet.sleep(1)
                local own = profile.stop()
                say(own > 0, other > 0, own + other < skynet.stat "cpu" - before, (pcall(profile.stop)))
                """))
        .isEqualTo("false, true true true false");
  }

  @Test
  void aFunctionBecomesAUniqueService() {
    assertThat(
            play(
                """
                local service = require "skynet.service"
                local function main(options)
                  local skynet = require "skynet"
                  skynet.start(function() skynet.dispatch("lua", function() skynet.retpack(options.n) end) end)
                end
                skynet.fork(function() say(skynet.call(service.query "counter", "lua")) end)
                skynet.yield()
                local first = service.new("counter", main, { n = 1 })
                skynet.sleep(1)
                say(first == service.new("counter", main, { n = 2 }), service.close "counter", service.close "counter")
                say(skynet.call(service.new("counter", main, { n = 3 }), "lua"))
                say((pcall(service.new, "broken", function() error "no" end)))
                say(select(2, pcall(service.new, "bound", function() return first end)):match "local 'first'")
                """))
        .isEqualTo("1, true true false, 3, false, local 'first'");
  }

  @Test
  void aCellLoadsOnlyWhatSkynetServiceHasDumped() {
    assertThat(
            attempt(
                    "skynet.call(skynet.newservice('service_cell', 'x'), 'lua', string.dump(function() end))")
                .message())
        .contains("call failed");
    assertThat(logged("this code is not from skynet.service")).hasSize(1);
  }

  @Test
  void theDatacenterIsATreeThatCanBeWaitedOn() {
    assertThat(
            play(
                """
                local center = require "skynet.datacenter"
                skynet.fork(function() say("leaf", center.wait("zone", "open")) end)
                skynet.fork(function() say("branch", (pcall(center.wait, "zone"))) end)
                skynet.fork(function() say("inside", center.wait("shop", "tax")) end)
                skynet.sleep(1)
                center.set("zone", "open", false)
                center.set("shop", { tax = 5 })
                say(center.set("zone", "open", 7), center.get("zone").open, center.wait("zone", "open"))
                say(center.set("zone", nil).open, center.get("zone", "open"))
                """))
        .isEqualTo("branch false, leaf false, inside 5, false 7 7, 7 nil");
  }

  @Test
  void timeIsTheStartPlusNow() {
    assertThat(
            play(
                """
                local before = skynet.now()
                skynet.sleep(150)
                say(skynet.now() - before, skynet.time() == skynet.starttime() + skynet.now() / 100)
                """))
        .isEqualTo("150 true");
  }
}
