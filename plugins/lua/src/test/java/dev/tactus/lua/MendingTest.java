package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestRoom;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Ordinary Lua gives the same results in every VM, and still means what Lua says it means. */
class MendingTest extends LuaFixture {
  private TestRoom room;

  private String run(String code) {
    if (room == null) {
      script(
          "rooms/any.lua",
          """
          return { actions = { function(_, _, data)
            return { select(2, pcall(function() return assert(load(data.code, "=test"))() end)) }
          end } }
          """);
      builder.verifyMatches();
      start();
      room = node.login("ann").joinOrCreate("any");
    }
    JsonNode results = room.request(1, Map.of("code", code), JsonNode.class);
    return results.size() == 1 && results.get(0).isTextual()
        ? results.get(0).textValue()
        : results.toString();
  }

  @Test
  void objectsThatAreKeysComeInTheOrderInWhichTheyFirstWere() {
    String set =
        """
        local keys = { {}, load '', coroutine.create(print), function() end, {}, {}, {} }
        local set, seen = { [keys[1]] = 1, z = 0 }, {}
        set[keys[2]], set[keys[3]] = 2, 3
        rawset(set, keys[4], 4)
        for i = 5, 7 do set[keys[i]] = i end
        """;
    assertThat(run(set + "for _, v in pairs(set) do seen[#seen + 1] = v end return seen"))
        .isEqualTo("[[0,1,2,3,4,5,6,7]]");
    assertThat(
            run(
                set
                    + "for k, v in next, set do set[k], set[keys[6]] = nil; seen[#seen + 1] = v end"
                    + " return seen"))
        .isEqualTo("[[0,1,2,3,4,5,7]]");
  }

  @Test
  void theLengthOfAListWithHolesDependsOnItsContentsAlone() {
    String code =
        """
        local differing = 0
        for _ = 1, 300 do
          local grown, copied, size = {}, setmetatable({}, { __index = function() return 0 end }), math.random(70)
          for i = 1, size do grown[i] = i end
          assert(#grown == size)
          for _ = 1, 3 do grown[math.random(size)] = nil end
          for i = size, 1, -1 do copied[i] = grown[i] end
          local length = #grown
          assert((length == 0 or grown[length]) and not grown[length + 1], "no border")
          table.insert(grown, "last")
          table.insert(copied, "last")
          local is_same = #grown == #copied and rawlen(grown) == rawlen(copied)
            and rawget(copied, length + 1) == "last"
            and select("#", table.unpack(grown)) == select("#", table.unpack(copied))
            and table.remove(grown) == table.remove(copied)
          differing = differing + (is_same and 0 or 1)
        end
        return differing, #{ 1, nil, 3 }
        """;
    assertThat(run(code)).isEqualTo("[0,3]");
  }

  @Test
  void mathIsStrictMath() {
    // Among so many arguments, a C library rounds some differently.
    JsonNode results =
        TextFunctions.parse(
            run("""
                local all = {}
                for i = 1, 300 do
                  local x = i / 7
                  all[i] = { math.sin(x), math.cos(x), math.tan(x), math.exp(x), math.log(x), math.atan(x, 3), x ^ 1.7 }
                end
                return table.unpack(all)
                """)
                .getBytes(UTF_8));
    assertThat(results).hasSize(300);
    for (int i = 1; i <= results.size(); i++) {
      double x = i / 7.0;
      assertThat(results.get(i - 1).valueStream().map(JsonNode::doubleValue))
          .containsExactly(
              StrictMath.sin(x),
              StrictMath.cos(x),
              StrictMath.tan(x),
              StrictMath.exp(x),
              StrictMath.log(x),
              StrictMath.atan2(x, 3),
              StrictMath.pow(x, 1.7));
    }
  }

  @Test
  void aWeakTableKeepsItsEntries() {
    String code =
        """
        local late = {}
        local caches = { setmetatable({}, { __mode = "v" }), setmetatable({}, { ["__mode"] = "v" }), setmetatable({}, late) }
        late.__mode = "v"
        for _, cache in ipairs(caches) do cache.item = {} end
        for _ = 1, 200000 do local _ = {} end
        return type(caches[1].item) .. type(caches[2].item) .. type(caches[3].item)
        """;
    assertThat(run(code)).isEqualTo("tabletabletable");
  }

  @Test
  void rewrittenSyntaxMeansWhatItDoesInAService() {
    Stream.of(
            "return 2^3^2, -2^3, 2^-1, -(#'abc')^3, 2^#{1,2,3}, #'ab'*2, 0xe+1^3, 1e+1^3, .5^3, '2'^'3'",
            "local a = { b = { 2, 3 }, f = function(_, x) return x end } return a.b[2]^a.b[1], a:f(2)^3, a:f'2'^3",
            "local function f(...) return ...^3, (...)^3, 1+(1+1)^3 end return f(2, 5)",
            "local x = 3 return(x)^3, x and(x)^3, x --[==[ ] # ^ ]==] ^ -- [[ #\n3, 1 ..x^3, not#''",
            "local v = setmetatable({}, { __pow = function(a, b) return type(a) .. type(b) end,"
                + " __len = function() return 7 end }) return v^3, 3^v, #v, rawlen(v)",
            "return '#^[a]=', \"\\\"#\\\\\", [[#]], [=[]]^]=], '\\z\n  #', #'\\u{1F600}é'",
            "local t, k = {}, 'a' t[k], t[ [[b]] ], t[2^1], t[1.0] = 1, 2, 3, 4 return t.a, t.b, t[2], t[1]",
            "local t = { [1 + 1] = 'x', [#'a'] = 'y' } goto done do t = nil end ::done:: return t[1], t[2] -- #",
            "local t = {} for i = -3000, 3000 do t[i], t['k' .. i] = i, i end return t[-3000], t.k3000",
            "return math.log(8, 2), math.log(2^29, 2), math.log(1000, 10), math.atan(0), math.exp '0', 10^15",
            "local t = { 3, 1 } table.insert(t, 1, 2) table.sort(t) return table.remove(t, 1), table.concat(t, '-')",
            "local n = 0 return load(function() n = n + 1 return ({ 'return #', 'x' })[n] end, 'f', 't', { x = 'ab' })()",
            "return select(2, load 'x = #'), select(2, load('end, function(', '=a')), select(2, load '[[')",
            "return select(2, pcall(function() local t = {} \n\n t[nil] = 1 end))")
        .forEach(
            code ->
                assertThat(run("return { (function() " + code + "\nend)() }"))
                    .as(code)
                    .isEqualTo("[" + eval("return { (function() " + code + "\nend)() }") + "]"));
  }

  @Test
  void aMistakeIsNamedWithItsLine() {
    assertThat(run("\nreturn #nil")).isEqualTo("test:2: attempt to get length of a nil value");
    assertThat(run("\nreturn 2^nil")).startsWith("test:2: attempt to perform arithmetic on a nil");
    assertThat(run("\nmath.sin()")).startsWith("test:2: bad argument #1 to 'sin'");
    assertThat(run("\ntable.insert(nil, 1)")).startsWith("test:2: bad argument #1 to 'insert'");
    assertThat(run("local function f()\n return (debug.traceback 'here') end\nreturn (f())"))
        .startsWith("here\nstack traceback:\n\ttest:2: in function 'f'\n\ttest:3:")
        .doesNotContain("?");
  }

  @Test
  void aMatchOfFormat1KeepsItsRules() throws URISyntaxException {
    Path record = Path.of(getClass().getResource("/format1/habits.rec").toURI());
    node = builder.set("plugins.lua.script_dir", record.getParent().toString()).start();
    node.verify(record);
  }
}
