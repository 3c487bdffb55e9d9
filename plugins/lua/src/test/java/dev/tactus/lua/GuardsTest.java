package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.testkit.TestRoom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts that go wrong. Each runs in a service of its own, and the loader must outlive it. */
class GuardsTest extends LuaFixture {
  private static final String OVERDUE = "longer than plugins.lua.max_run_time";

  @BeforeEach
  void subject() {
    builder.set("plugins.lua.max_run_time", "2m"); // Or a busy machine trips the wrong guard.
    script(
        "subject.lua",
        """
        tactus, skynet = require "tactus", require "skynet"
        function spin() while true do end end
        function closing(f) return setmetatable({}, { __close = f }) end
        tactus.on("run", function(code) return assert(load(code, "=subject"))() end)
        """);
  }

  /**
   * What the code returns, or else its failure. The same service runs it until that one is gone.
   */
  private String run(String code) {
    return eval(
        """
        if not (subject and pcall(tactus.call, subject, "run", "")) then subject = tactus.launch "subject" end
        return tostring((select(2, pcall(tactus.call, subject, "run", [==[%s]==]))))
        """
            .formatted(code));
  }

  /**
   * The limit is on real CPU time, so the loader has to stay out of it: it only passes the code on.
   */
  private void limitTime() {
    builder.set("plugins.lua.max_run_time", "150ms");
  }

  @Test
  void javaNativeCodeAndFilesAreOutOfReach() {
    assertThat(
            run(
                """
            pcall(tactus.json.decode, "{")
            return java or __jthrowable__ or io or package.loadlib or package.searchers[3]
              or next(package.preload) or os.execute or os.remove or os.rename or os.getenv
              or os.tmpname or os.setlocale or debug.getupvalue or debug.sethook or debug.getregistry
              or debug.getinfo(1, "f").func
            """))
        .isEqualTo("nil");
    for (String module : List.of("java", "java.lang.System.nanoTime", "io")) {
      assertThat(run("require '" + module + "'")).contains("module '" + module + "' not found");
    }
    assertThat(run("return require 'os' == os and require 'debug' == debug")).isEqualTo("true");
    assertThat(run("assert(load(string.dump(spin), 'dumped', 'b'))")).contains("binary chunk");
    assertThat(run("os.exit(3)")).contains("needs plugins.lua.allow.exit");
    assertThat(run("require('skynet.manager').abort()")).contains("needs plugins.lua.allow.exit");
  }

  @Test
  void scriptsAreReadOnlyFromTheirFolder(@TempDir Path elsewhere) throws IOException {
    Path outside = Files.writeString(elsewhere.resolve("outside.lua"), "return 1");
    assertThat(run("dofile [[" + outside + "]]")).contains("cannot open");
    assertThat(run("dofile [[" + scripts.relativize(outside) + "]]")).contains("cannot open");
    assertThat(run("package.path = [[" + elsewhere + "/?.lua]]; require 'outside'"))
        .contains("not found");
  }

  @Test
  void allowingFilesAllowsNoPrograms(@TempDir Path elsewhere) {
    builder.set("plugins.lua.allow.files", "true");
    Path file = elsewhere.resolve("saved.lua");
    assertThat(
            run(
                "local p = [["
                    + file
                    + "]]; io.open(p, 'w'):write('return 7'):close(); return dofile(p)"))
        .isEqualTo("7");
    assertThat(run("return os.execute or io.popen or package.loadlib or java")).isEqualTo("nil");
  }

  @Test
  void theConfCanAllowJava() {
    builder.set("plugins.lua.allow.java", "true");
    assertThat(run("return java.import('java.lang.Integer'):toHexString(255)")).isEqualTo("ff");
  }

  @Test
  void anEndlessCallbackIsInterruptedWhereverItIs() {
    limitTime();
    run("kept = 'state'");
    for (String code :
        List.of(
            "spin()",
            "while true do pcall(spin) end",
            "pcall(spin); return 'caught'",
            "while true do xpcall(spin, spin) end",
            "xpcall(error, spin); return 'caught'",
            "coroutine.resume(coroutine.create(spin)); return 'caught'",
            "while true do pcall(coroutine.wrap(spin)) end",
            "table.sort({ 1, 2 }, spin)",
            "while true do load(spin) end",
            "local _ <close> = closing(spin)",
            "local _ <close> = closing(spin); spin()",
            "coroutine.wrap(function() local _ <close> = closing(spin); spin() end)()")) {
      assertThat(run(code)).as(code).contains(OVERDUE);
    }
    assertThat(run("return kept")).isEqualTo("state");
  }

  @Test
  void noPatternEscapesTheGuard() {
    limitTime();
    run("long, hard = ('a'):rep(1000000), '(.-)a(.-)a(.-)a(.-)!'");
    for (String code :
        List.of(
            "long:find(hard)",
            "string.match(long, hard)",
            "for _ in long:gmatch(hard) do end",
            "long:gsub(hard, '')",
            "long:find 'a*b'",
            "long:find '%bab'",
            "long:find '^(a*)%1b'",
            "long:sub(1, 60):find('^' .. ('a?'):rep(60) .. ('a'):rep(60) .. 'b')",
            "long:find(long:sub(500000) .. 'b', 1, true)",
            "long:find(long:sub(500000) .. 'b')",
            "long:gsub('(b?)', ('%1'):rep(100000))",
            "local set = '[' .. ('b'):rep(9000) .. 'a]*'; while true do long:find(set) end",
            "while true do long:sub(1, 3000):find 'a*b' end")) {
      assertThat(run(code)).as(code).contains(OVERDUE);
    }
    assertThat(run("string.find(nil, 'a')")).contains("subject:1: bad argument #1 to 'find'");
  }

  @Test
  void anInterruptedCallbackGivesUpItsLocks() {
    limitTime();
    run("lock = require 'skynet.queue' ()");
    assertThat(run("local _ <close> = closing(function() closed = true end); lock(spin)"))
        .contains(OVERDUE);
    assertThat(run("pcall(lock, spin)")).contains(OVERDUE);
    assertThat(run("return lock(function() return closed end)")).isEqualTo("true");
  }

  @Test
  void aChainOfForksEnds() {
    limitTime();
    run("local function again() tactus.fork(again); spin() end; tactus.fork(again)");
    assertThat(logged(OVERDUE)).isNotEmpty();
    assertThat(run("return 'alive'")).isEqualTo("alive");
  }

  @Test
  void codeThatLuaRunsWithNoHookIsLimitedToo() {
    limitTime();
    assertThat(run("error(setmetatable({}, { __tostring = spin }))")).startsWith("500");
    run(
        "setmetatable({}, { __gc = function() ran = true; while true do pcall(spin) end end }); collectgarbage()");
    assertThat(run("return ran")).isEqualTo("true");
    run(
        "co = coroutine.create(function() local _ <close> = closing(spin); spin() end); coroutine.resume(co)");
    run("coroutine.close(co)");
    run(
        "held = setmetatable({}, { __gc = spin }); tactus.fork(function() local _ <close> = closing(spin); skynet.wait() end)");
    assertThat(run("tactus.exit()")).contains("gone");
  }

  @Test
  void aRoomThatPassesALimitIsClosed() {
    limitTime();
    builder.set("plugins.lua.max_memory_bytes", "4000000");
    script(
        "rooms/wild.lua",
        """
        return { actions = {
          function() while true do pcall(function() while true do end end) end end,
          function() local text = "x"; while true do text = text .. text end end,
        } }
        """);
    start();
    Map.of(1, "script_timeout", 2, "out_of_memory")
        .forEach(
            (action, reason) -> {
              TestRoom room = node.login("ann").create("wild", null, null);
              room.send(action, null);
              node.advance(Duration.ofSeconds(1));
              assertThat(room.closedReason()).contains(reason);
            });
  }

  @Test
  void aServiceOverItsMemoryIsStopped() {
    builder.set("plugins.lua.max_memory_bytes", "4000000");
    List<String> hogs =
        List.of(
            "local t = {}; while true do t[#t + 1] = {} end",
            "t = {}; while true do pcall(function() while true do t[#t + 1] = {} end end) end",
            "local text = 'x'; while true do text = text .. text end");
    for (String code : hogs) {
      run("kept = true");
      run(code);
      assertThat(run("return kept")).as(code).isEqualTo("nil");
    }
    assertThat(logged("is stopped, since it is over")).hasSameSizeAs(hogs);
    assertThat(run("return ('x'):rep(1 << 40)")).contains("not enough memory");
    assertThat(run("for i = 1, 200 do local _ = ('x'):rep(100000) .. i end; return 'garbage'"))
        .isEqualTo("garbage");
  }

  @Test
  void deepRecursionIsAnError() {
    for (String code :
        List.of(
            "local function f() return 1 + f() end; f()",
            "local function f() return (('x'):gsub('.', f)) end; f()",
            "local function f() table.sort({ 1, 2 }, f) end; f()",
            "local function f() coroutine.wrap(f)() end; f()",
            "return setmetatable({}, { __index = function(t, k) return (t[k]) end }).x",
            "assert(load(('('):rep(1000) .. '1' .. (')'):rep(1000)))")) {
      assertThat(run(code)).as(code).containsAnyOf("overflow", "too many");
    }
    assertThat(run("tactus.json.decode(('['):rep(100000))")).contains("isn't JSON");
    assertThat(run("local t = {}; for _ = 1, 100000 do t = { t } end; return t"))
        .contains("nests over");
  }

  @Test
  void whatCrashesTheBindingIsOnlyAnError() {
    assertThat(run("return setmetatable({ 1 }, { __index = error, __len = error })"))
        .startsWith("table");
    assertThat(run("error(setmetatable({}, { __index = error, __tostring = error }))"))
        .contains("no text");
    assertThat(run("error()")).startsWith("500");
    assertThat(run("coroutine.yield()")).contains("outside a coroutine");
    assertThat(run("tactus.store:group('g'):update('k', function() tactus.sleep(1) end)"))
        .contains("without waiting");
    assertThat(run("table.sort({ 1, 2 }, function() tactus.sleep(1) end)"))
        .contains("yield across");
    run(
        "setmetatable(_G, { __index = function(_, name) error('no global ' .. name) end, __newindex = error })");
    assertThat(run("return missing")).contains("no global missing");
    assertThat(run("tactus.json.decode '{'")).contains("isn't JSON");
    assertThat(run("return tactus.json.decode(tactus.json.encode '\\0😀') == '\\0😀'"))
        .isEqualTo("true");
  }

  @Test
  void aClosedVmIsNeverEntered() {
    run(
        """
        held = setmetatable({}, { __gc = function() tactus.log.info "from a finalizer" end })
        tactus.after(1, function() tactus.log.info "from a timer" end)
        tactus.fork(function() tactus.store:group("g"):get("k"); tactus.log.info "from the store" end)
        tactus.fork(tactus.exit)
        """);
    node.advance(Duration.ofSeconds(2));
    assertThat(logged("from ")).isEmpty();
    assertThat(run("return held")).isEqualTo("nil");
  }

  @Test
  void scriptsLoadAsEditorsSaveThem() throws IOException {
    String source =
        "-- 商店：价格\nlocal name = [[宝\n剑]]\nreturn { name = name, fail = function() error '没钱' end }";
    Map<String, String> forms =
        Map.of(
            "bom",
            "\ufeff" + source,
            "crlf",
            source.replace("\n", "\r\n"),
            "cr",
            source.replace("\n", "\r"),
            "shebang",
            "\ufeff#!/usr/bin/lua " + source,
            "商店/物 品",
            source);
    forms.forEach((name, text) -> script(name + ".lua", text));
    Files.write(scripts.resolve("gbk.lua"), "-- 商店\nreturn 5".getBytes("GBK"));
    Files.write(scripts.resolve("._bom.lua"), "\0junk".getBytes(UTF_8));
    script(
        "service/背包.lua",
        "\ufeffrequire('tactus').on('名', function() return SERVICE_NAME end)\r\n");

    for (String name : forms.keySet()) {
      assertThat(run("return require('" + name + "').name")).isEqualTo("宝\n剑");
      assertThat(run("require('" + name + "').fail()")).contains(name + ".lua:4: 没钱");
    }
    assertThat(run("return require 'gbk'")).isEqualTo("5");
    assertThat(run("return tactus.call(tactus.launch '背包', '名')")).isEqualTo("背包");
  }

  @Test
  void aScriptInUtf16IsToldHowToBeSaved() throws IOException {
    Files.write(scripts.resolve("wide.lua"), "\ufeffreturn 1".getBytes(UTF_16LE));
    assertThat(run("require 'wide'")).contains("wide.lua is UTF-16; save it as UTF-8");
  }
}
