package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Player;
import dev.tactus.api.service.Event;
import dev.tactus.spi.admin.PlayerControl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdminPlayersTest extends AdminFixture {
  private static final Map<String, Object> ANN =
      Map.of("method", "guest", "device", "the test device of ann");

  private PlayerControl players() {
    return control().players();
  }

  private Reply annLogsIn() {
    return node.connect().request(1001, 2, ANN);
  }

  @Test
  void aPlayerIsFoundByIdByLoginAndByANameHoweverItIsTyped() {
    start();
    TestClient ann = login("ann");
    ann.request(
            1001,
            5,
            Map.of(
                "method",
                "password",
                "username",
                "Ann Lee",
                "password",
                "a long password",
                "create",
                true))
        .data(Void.class);
    String room = ann.create("game", null, null).id();

    for (String query : List.of(ann.player().id(), " ANN  lee ", "password:ann lee")) {
      assertThat(done(players().find(query)))
          .singleElement()
          .satisfies(
              found -> {
                assertThat(found.player()).isEqualTo(ann.player());
                assertThat(found.logins()).hasSize(2).contains("password:ann lee");
                assertThat(found.online().rooms()).containsExactly(room);
              });
    }
    assertThat(done(players().find("bob"))).isEmpty();
    assertThat(refusalOf(players().find(" "))).isEqualTo("400 bad_data");
  }

  @Test
  void thoseOnlineComeInPages() {
    start();
    List<Player> all = Stream.of("a", "b", "c").map(name -> login(name).player()).sorted().toList();
    assertThat(players().online("", 2))
        .map(PlayerControl.Online::player)
        .isEqualTo(all.subList(0, 2));
    assertThat(players().online(all.get(1).id(), 2))
        .map(PlayerControl.Online::player)
        .containsExactly(all.get(2));
    assertThatThrownBy(() -> players().online("", 1001)).hasMessageContaining("from 1 to 1000");
  }

  @Test
  void aKickedPlayerIsToldWhyAndMayComeBack() {
    start();
    TestClient ann = login("ann");
    assertThat(done(players().kick(ann.player(), "cool down"))).isTrue();
    assertThat(ann.pushes(1001, 100, Map.class)).containsExactly(Map.of("reason", "cool down"));
    assertThat(done(players().kick(ann.player(), "again"))).isFalse();
    assertThat(annLogsIn().code()).isEqualTo(200);
  }

  @Test
  void aBanStopsResumesAndLoginsAcrossARestartUntilItExpires() {
    start();
    TestClient ann = login("ann");
    PlayerControl.Ban ban =
        done(players().ban(ann.player(), "wall hacks", Optional.of(Duration.ofMinutes(3))));
    assertThat(ann.isOpen()).isFalse();
    assertThat(refusal(ann.resume())).isEqualTo("401 bad_resume");

    node.restart();
    assertThat(refusal(annLogsIn())).isEqualTo("403 banned");
    assertThat(annLogsIn().message())
        .isEqualTo("You are banned until " + ban.until() + ": wall hacks");
    assertThat(done(players().find(ann.player().id())).get(0).ban()).isEqualTo(ban);

    node.advance(Duration.ofMinutes(3));
    assertThat(annLogsIn().code()).isEqualTo(200);
  }

  @Test
  void aBanWithNoEndHoldsUntilItIsLifted() {
    start();
    Player ann = login("ann").player();
    done(players().ban(ann, "", Optional.empty()));
    assertThat(annLogsIn().message()).isEqualTo("You are banned.");
    assertThat(List.of(done(players().unban(ann)), done(players().unban(ann))))
        .containsExactly(true, false);
    assertThat(annLogsIn().code()).isEqualTo(200);
    assertThat(refusalOf(players().ban(new Player("nobody"), "", Optional.empty())))
        .isEqualTo("404 no_player");
    assertThat(refusalOf(players().ban(ann, "", Optional.of(Duration.ZERO))))
        .isEqualTo("400 bad_data");
  }

  @Test
  void erasingAlsoTakesWhatTheGameSavesAsThePlayerGoesOffline() {
    startWith(
        main ->
            main.onEvent(
                Event.PlayerOffline.class,
                gone ->
                    main.timers()
                        .after(
                            ms(100), () -> main.store().ofPlayer(gone.player()).put("last", 1))));
    Player ann = login("ann").player();
    asService(main -> main.store().ofPlayer(ann).put("coins", 5));
    assertThat(done(players().export(ann)).at("/game/keys/coins").asInt()).isEqualTo(5);

    done(players().erase(ann));
    node.advance(seconds(1));
    assertThat(refusalOf(players().export(ann))).isEqualTo("404 no_player");
    assertThat(refusalOf(players().erase(ann))).isEqualTo("404 no_player");
    assertThat(login("ann").player()).isNotEqualTo(ann);
  }

  @Test
  void anAnnouncementAlsoReachesOneWhoResumes() {
    start();
    TestClient ann = login("ann");
    TestClient bob = login("bob");
    bob.close();
    players().announce("<b>Back at noon</b>");
    bob.resume();
    for (TestClient client : List.of(ann, bob)) {
      assertThat(client.pushes(1001, 101, Map.class))
          .containsExactly(Map.of("text", "<b>Back at noon</b>"));
    }
    assertThatThrownBy(() -> players().announce("x".repeat(2001))).hasMessageContaining("2000");
  }
}
