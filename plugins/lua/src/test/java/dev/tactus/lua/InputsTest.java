package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestRoom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Lua room's numbered inputs and its rewind. */
class InputsTest extends LuaFixture {
  @Test
  void aShotSeesTheViewWithItsIntegerKeysAndReplaysFromSnapshots() {
    script(
        "rooms/range.lua",
        """
        return {
          tick_hertz = 20, rewind = 0.5, blended = { "at" }, snapshot_every = 0.25,
          on_create = function(room) room.shots = {} end,
          view = function(room) return { ships = { [7] = { at = room:tick() * 10.0 } }, shots = room.shots } end,
          on_input = function(room, player, input)
            table.insert(room.shots, room:seen_by(player).ships[input.target].at)
          end,
          actions = { function(room) room:finish() end },
          save = function(room) return room.shots end,
          restore = function(room, shots) room.shots = shots end,
        }
        """);
    start();
    TestRoom room = node.login("ann").create("range", null, null);
    node.advance(Duration.ofSeconds(1));
    List<Double> aimed = new ArrayList<>();
    for (int shot = 0; shot < 12; shot++) {
      aimed.add(10 * (room.tick() - 2.5));
      room.input(Map.of("target", 7), room.tick() - 2.5);
      node.advance(Duration.ofMillis(50));
    }

    assertThat(room.state(JsonNode.class).path("shots"))
        .extracting(JsonNode::asDouble)
        .isEqualTo(aimed);
    room.request(1, null);
    node.advance(Duration.ofSeconds(1));
    assertThat(node.records()).hasSize(1).allSatisfy(node::verify);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      on_input = print                    | on_input and rewind need a tick_hertz
      rewind = 0.5                        | on_input and rewind need a tick_hertz
      tick_hertz = 20, rewind = 500       | rewind must be over 0 and at most 2 seconds
      tick_hertz = 20, blended = { "x" }  | rewind must be over 0 and at most 2 seconds
      """)
  void aMistakeStopsTheBoot(String settings, String error) {
    script("rooms/range.lua", "return { " + settings + " }");

    assertThatThrownBy(this::start).hasStackTraceContaining(error);
  }
}
