package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestRoom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who sees what of a Lua room, whose shared view has everyone's cards. */
class ViewsTest extends LuaFixture {
  private void startCards(String ownView) {
    script(
        "rooms/cards.lua",
        """
        return {
          max_spectators = 1,
          admit = function(applicant)
            if applicant.join and applicant.join.is_cheat then require("tactus").refuse("no_cheats", "No.") end
          end,
          view = function() return { cards = "all" } end,
          view_for = function() %s end,
          actions = { function(room) room:finish() end },
        }
        """
            .formatted(ownView));
    start();
  }

  @ParameterizedTest
  @ValueSource(strings = {"error 'no hand'", "return nil", "return { print }", "tactus.sleep(1)"})
  void aPlayerWhoseViewFailsGetsNoOther(String ownView) {
    startCards(ownView);
    TestClient ann = node.login("ann");
    String room = ann.create("cards", null, null).id();

    assertThat(ann.pushes(1002, 100, JsonNode.class).toString()).doesNotContain("all");
    assertThat(node.login("eve").spectate(room).state(JsonNode.class).toString()).contains("all");
  }

  @Test
  void aPlaybackShowsOnlyWhatItsViewerCouldHaveSeen() {
    startCards("return { cards = 'own' }");
    TestClient ann = node.login("ann");
    TestClient eve = node.login("eve");
    TestRoom room = ann.create("cards", null, null);
    room.request(1, null);
    node.settle();
    String offer = "return tactus.rooms.playback('" + room.id() + "', '" + eve.player().id() + "'";

    assertThat(attempt(offer + ", '" + ann.player().id() + "')").reason()).isEqualTo("no_seat");
    assertThat(attempt(offer + ", nil, { is_cheat = true })").reason()).isEqualTo("no_cheats");
    assertThat(eval(offer + ")")).startsWith("playback-");
  }
}
