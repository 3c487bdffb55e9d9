package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a Lua room gets back from a snapshot, on the same scripts and on newer ones. */
class SnapshotsTest extends LuaFixture {
  private static final int STEPS = 5;

  /** The script defines {@code step(world, room)}, and may change {@code kind}. */
  private void kind(String definitions) {
    script(
        "rooms/game.lua",
        """
        local kind, step = { snapshot_every = 0, follows_reloads = true }
        function kind.on_create(room) room.world = {} end
        function kind.save(room) return room.world end
        function kind.restore(room, world) room.world = world end
        kind.actions = { function(room) return { step(room.world, room) } end }
        %s
        return kind
        """
            .formatted(definitions));
  }

  private TestRoom create() {
    if (node == null) {
      builder.verifyMatches();
      start();
    }
    return node.login("ann").create("game", null, null);
  }

  private static String step(TestRoom room) {
    return room.request(1, null, JsonNode.class).toString();
  }

  /** Plays a calm match, and one that crashes after each step. Returns the last answer of both. */
  private String lastAnswerWithAndWithoutCrashes(String definitions) {
    kind(definitions);
    List<String> calm = new ArrayList<>();
    List<String> crashed = new ArrayList<>();
    TestRoom room = create();
    for (int i = 0; i < STEPS; i++) {
      calm.add(step(room));
      node.advance(Duration.ofSeconds(1));
    }
    room.leave();
    room = create();
    for (int i = 0; i < STEPS; i++) {
      crashed.add(step(room));
      node.advance(Duration.ofSeconds(1));
      node.crash();
      room = node.login("ann").room(room.id());
    }
    assertThat(logged("napshot")).isEmpty();
    assertThat(crashed).isEqualTo(calm);
    return calm.get(STEPS - 1);
  }

  @Test
  void plainValuesSharedTablesAndCyclesComeBack() {
    String game =
        """
        function step(world, room)
          if not world.self then
            local shared = { count = 0 }
            world.self, world.a, world.b, world.room = world, shared, { shared }, room
            world.odd = { 1, 1.0, -0.0, 0/0, 1/0, math.mininteger, "\\xff\\0", [true] = false, [2.5] = "" }
            world.empty = require("tactus").array()
            world.purse = room.store:of_player "ann"
            for i = 1, 3000 do world.chain = { next = world.chain } end
          end
          world.a.count = world.a.count + 1
          local odd, links, link = world.odd, 0, world.chain
          while link do links, link = links + 1, link.next end
          return world.b[1].count, world.self == world and world.room == room, links, world.empty,
            type(world.purse.get), ("%q %q %q %q %q %q"):format(table.unpack(odd, 1, 6)),
            odd[7] == "\\xff\\0" and odd[true] == false and odd[2.5] == ""
        end
        """;
    assertThat(lastAnswerWithAndWithoutCrashes(game))
        .isEqualTo(
            "[5,true,3000,[],\"function\",\"1 0x1p+0 -0x0p+0 (0/0) 1e9999 0x8000000000000000\",true]");
  }

  @Test
  void objectsKeepTheirClassesConstantsOrderAndNames() {
    script(
        "lualib/unit.lua",
        """
        local Unit = { made = 0 }
        function Unit:new(o) self.__index, Unit.made = self, Unit.made + 1 return setmetatable(o, self) end
        function Unit:power() return self.level end
        return Unit
        """);
    String game =
        """
        local Team = { RED = {}, BLUE = {} }
        local BONUS = { [Team.RED] = 10, [Team.BLUE] = 20 }
        function kind.view(room) local seen = {}; seen[{}] = true; return { id = tostring(room.world.last) } end
        function kind.save(room) local copies = {}; copies[{}] = true; return room.world end
        function step(world)
          local Unit = require "unit"
          world.Hero = world.Hero or Unit:new { power = function(self) return self.level + BONUS[self.team] end }
          world.units = world.units or {}
          world.units[Unit:new { level = Unit.made }] = true
          world.units[world.Hero:new { level = 0, team = Unit.made % 4 == 0 and Team.RED or Team.BLUE }] = true
          local powers = {}
          for unit in pairs(world.units) do powers[#powers + 1], world.last = unit:power(), unit end
          return powers
        end
        """;
    assertThat(lastAnswerWithAndWithoutCrashes(game)).isEqualTo("[[1,20,3,10,5,20,7,10,9,20]]");
  }

  @Test
  void closuresKeepTheVariablesThatTheyShare() {
    String game =
        """
        local calls = 0
        local function counter()
          local count = 0
          local function add(times) calls, count = calls + 1, count + #"a"; return times > 1 and add(times - 1) end
          return add, function() return count end
        end
        function step(world)
          if not world.add then world.add, world.get = counter(); world.pick = math.max end
          world.add(2)
          return world.pick(world.get(), 0), calls
        end
        """;
    assertThat(lastAnswerWithAndWithoutCrashes(game)).isEqualTo("[10,10]");
  }

  @Test
  void aListWithHolesKeepsItsLength() {
    String game =
        """
        function step(world)
          world.seats = world.seats or { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }
          world.gone = (world.gone or 0) + 2
          world.seats[world.gone], world.seats[world.gone + 1] = nil, nil
          table.insert(world.seats, 0)
          return #world.seats
        end
        """;
    assertThat(lastAnswerWithAndWithoutCrashes(game)).matches("\\[\\d+]");
  }

  @Test
  void globalsAndTheLocalsOfScriptsAndTimersComeBackToo() {
    String game =
        """
        local next_id, by_id, deck, phase = 0, {}, { "a", "b", "c", "d", "e" }
        function kind.on_create(room)
          local world = { beats = 0, by_id = by_id }
          room.world, phase = world, "lobby"
          room:every(1, function() world.beats = world.beats + 1 end)
        end
        function step(world)
          next_id, TOTAL = next_id + 1, (TOTAL or 0) + 10
          by_id[next_id], world.was, phase = table.remove(deck), phase, nil
          return table.concat(world.by_id), #deck, TOTAL, world.beats, world.was or false
        end
        """;
    assertThat(lastAnswerWithAndWithoutCrashes(game)).isEqualTo("[\"edcba\",0,50,4,false]");
  }

  @Test
  void theFieldsOfTheRoomComeBackToo() {
    String game =
        """
        function kind.on_create(room)
          local id = 0
          room.world, room.pot, room.phase, room.deck = { hero = { hp = 9 } }, 0, "lobby", { "a", "b", "c", "d", "e" }
          room.hero, room.next_id = room.world.hero, function() id = id + 1 return id end
        end
        function step(world, room)
          room.pot, room.late, room.hero.hp = room.pot + 10, room.late or {}, room.hero.hp - 1
          table.insert(room.late, table.remove(room.deck))
          world.was, room.phase = room.phase, nil
          return room.pot, table.concat(room.late), #room.deck, world.hero.hp, room.next_id(), world.was or false
        end
        """;
    assertThat(lastAnswerWithAndWithoutCrashes(game)).isEqualTo("[50,\"edcba\",0,4,5,false]");
  }

  private static final String BRAIN =
      """
      local function new_brains(room)
        room.brains = { coroutine.wrap(function() while true do room.world.n = room.world.n + 1 coroutine.yield() end end) }
      end
      function kind.on_create(room) room.world = { n = 0 } new_brains(room) end
      function step(world, room) room.brains[1]() return world.n end
      """;

  @Test
  void aFieldOfTheRoomMayHoldACoroutineThatRestoreMakesAnew() {
    String restore = "function kind.restore(room, world) room.world = world new_brains(room) end";
    assertThat(lastAnswerWithAndWithoutCrashes(BRAIN + restore)).isEqualTo("[5]");
  }

  @Test
  void aSnapshotIsRefusedIfRestoreDoesNotMakeTheCoroutine() {
    kind(BRAIN);
    start();
    TestRoom room = node.login("ann").create("game", null, null);
    step(room);
    node.crash();
    assertThat(step(node.login("ann").room(room.id()))).isEqualTo("[2]");
    assertThat(logged("can't restore room.brains[1]: it is a wrapped coroutine")).isNotEmpty();
  }

  @Test
  void aMoveKeepsTheFieldsOfTheRoomThatHaveChangedAndRenewsTheOthers() {
    String game =
        """
        function kind.on_create(room)
          room.world, room.pot, room.rules = {}, 0, { stake = %d }
          room.bonus = function() return %<d end
        end
        function step(_, room) room.pot = room.pot + room.rules.stake return room.pot, room.bonus() end
        """;
    kind(game.formatted(10));
    TestRoom room = create();
    step(room);
    kind(game.formatted(1));
    node.reload("lua", LuaPlugin.class);
    node.advance(Duration.ofSeconds(1));
    assertThat(step(room)).isEqualTo("[11,1]");
  }

  @Test
  void saveAndRestoreMayUseChanceWithoutMovingTheStream() {
    String game =
        """
        local function new_foe() return { luck = math.random(100) } end
        function kind.save(room) return room.world, new_foe() end
        function kind.restore(room, world) room.world, room.spare = world, new_foe() end
        function step() return math.random(1000000) end
        """;
    kind(game);
    TestRoom room = create();
    String first = step(room);
    node.crash();
    assertThat(step(node.login("ann").room(room.id()))).isNotEqualTo(first);
    node.login("ann").room(room.id()).leave();
    node.advance(Duration.ofMinutes(1));
    assertThat(node.records()).singleElement().satisfies(node::verify);
  }

  @Test
  void whatRestoreRebuildsByItselfIsLeftToIt() {
    String game =
        """
        local shots, state = {}, { gold = 5 }
        function kind.save() return state, { shots = shots } end
        function kind.restore(room, saved, more)
          for key in pairs(state) do state[key] = nil end
          for key, value in pairs(saved) do state[key] = value end
          for _, shot in ipairs(more.shots) do table.insert(shots, { range = shot.range }) end
          room.first = shots[1]
        end
        function step(_, room)
          table.insert(shots, { range = 0 })
          room.first = room.first or shots[1]
          room.first.range = room.first.range + 1
          return #shots, shots[1].range, state.gold
        end
        """;
    assertThat(lastAnswerWithAndWithoutCrashes(game)).isEqualTo("[5,5,5]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          world.foes = { {}, { brain = coroutine.create(print) } } | saved.foes[2].brain: it is a coroutine
          world['a b'] = coroutine.wrap(print)                     | saved["a b"]: it is a wrapped coroutine
          local co = coroutine.create(print); world.f = function() return co end | saved.f > upvalue co: it is a
          world.f = load 'return 1'                                | saved.f: it is a function that no script's file has
          BRAIN = coroutine.create(print)                          | _G.BRAIN: it is a coroutine
          """)
  void whatCannotBeSavedIsNamedAndTheMatchGoesOn(String statement, String complaint) {
    kind(
        "function step(world) %s; world.n = (world.n or 0) + 1 return world.n end"
            .formatted(statement));
    TestRoom room = create();
    step(room);
    assertThat(logged("can't save " + complaint)).isNotEmpty();
    node.crash();
    assertThat(step(node.login("ann").room(room.id()))).isEqualTo("[2]");
  }

  private static final String BUILD =
      """
      VERSION = %d
      local %s = { hit = function(self) return self.level * VERSION end }
      local function curse(level) return function() return level %s end end
      function step(world)
        world.foes = world.foes or { setmetatable({ level = 3, curse = curse(4) }, { __index = %2$s }) }
        return world.foes[1]:hit(), world.foes[1].curse()
      end
      """;

  private TestRoom moveTo(String build) {
    kind(BUILD.formatted(1, "Orc", "+ 1"));
    TestRoom room = create();
    assertThat(step(room)).isEqualTo("[3,5]");
    kind(build);
    node.reload("lua", LuaPlugin.class);
    node.advance(Duration.ofSeconds(1));
    return room;
  }

  @Test
  void aMoveGivesObjectsTheNewMethods() {
    TestRoom room = moveTo("\n\n" + BUILD.formatted(2, "Orc", "+ 1"));
    assertThat(step(room)).isEqualTo("[6,5]");
    node.crash();
    assertThat(step(node.login("ann").room(room.id()))).isEqualTo("[6,5]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Troll | + 1 | saved.foes[1] > its metatable.__index: these scripts have no rooms/game.lua:Orc
          Orc   | - 1 | saved.foes[1].curse: these scripts have no function like that of rooms/game.lua:8
          """)
  void aMoveThatCannotCarryAFieldNamesItAndChangesNothing(
      String className, String curse, String complaint) {
    TestRoom room = moveTo(BUILD.formatted(2, className, curse));
    assertThat(step(room)).isEqualTo("[3,5]");
    assertThat(logged("stays on its old build")).singleElement().asString().contains(complaint);
  }
}
