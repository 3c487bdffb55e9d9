package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.LINK;
import static dev.tactus.testkit.RawClient.LOGIN;
import static dev.tactus.testkit.RawClient.LOGOUT;
import static dev.tactus.testkit.RawClient.RESUME;
import static dev.tactus.testkit.RawClient.SESSION;
import static dev.tactus.testkit.RawClient.outcome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.service.Event;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTest extends PlayersFixture {
  private static final String NOBODY = "401 login_required";

  @Test
  void aDeviceIsOnePlayerForGood() {
    start();
    assertThat(who(connect())).isEqualTo(NOBODY);
    Seat ann = login("ann");

    assertThat(who(ann.client())).isEqualTo(ann.player().id());
    assertThat(ann.welcome().fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("player", "resume", "rooms", "heartbeat_ms");
    assertThat(login("bob").player()).isNotEqualTo(ann.player());
    node.restart();
    assertThat(login("ann").player()).isEqualTo(ann.player());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                                            | 401 unknown_method
          {"method":"telepathy"}                                        | 401 unknown_method
          {"method":"jwt","token":"a.b.c"}                              | 401 unknown_method
          {"method":"guest"}                                            | 401 bad_device
          {"method":"guest","device":"fifteen-letters"}                 | 401 bad_device
          {"method":"guest","device":"0123456789abcdef","protocol":2}   | 401 unknown_protocol
          {"method":"guest","device":1234567890123456789}               | 400 bad_data
          {"method":7}                                                  | 400 bad_data
          ["guest"]                                                     | 400 bad_data
          """)
  void aBadLoginSaysWhyAndTheConnectionStays(String data, String expected) {
    start();
    RawClient client = connect();

    assertThat(client.attempt(LOGIN, node.values.tree(data.getBytes(UTF_8)))).isEqualTo(expected);
    assertThat(who(client)).isEqualTo(NOBODY);
    assertThat(client.attempt(LOGIN, guest("ann"))).isEqualTo("200");
  }

  @Test
  void guestsCanBeTurnedOff() {
    builder.set("plugins.auth.guest.enabled", "false");
    start();
    assertThat(connect().attempt(LOGIN, guest("ann"))).isEqualTo("401 unknown_method");
  }

  @Test
  void requestsBehindALoginWaitForItEvenIfItHasNoIndex() {
    start();
    RawClient client = connect();
    client.write(SESSION, LOGIN, guest("ann"), null);
    String first = who(client);
    client.write(SESSION, LOGIN, guest("bob"));

    assertThat(who(client)).isEqualTo(login("bob").player().id());
    assertThat(first).isEqualTo(login("ann").player().id());
  }

  @Test
  void aGameHearsOfAPlayerBeforeTheirFirstRequest() {
    startWith(game -> game.route(GAME, 9, Void.class, request -> request.reply(seen.size())));
    RawClient client = connect();
    client.outrunTheWorkers();
    client.write(SESSION, LOGIN, guest("ann"));

    assertThat(client.request(GAME, 9, null).path("data").asInt()).isOne();
  }

  @Test
  void firstLoginsThatRaceMakeOnePlayerWithOneSession() {
    start();
    List<RawClient> racers = Stream.generate(this::connect).limit(5).toList();
    racers.forEach(racer -> racer.write(SESSION, LOGIN, guest("ann")));

    assertThat(
            racers.stream()
                .map(racer -> racer.answer(1).orElseThrow().at("/data/player"))
                .distinct())
        .singleElement()
        .matches(JsonNode::isTextual);
    assertThat(racers).filteredOn(RawClient::isOpen).hasSize(1);
    assertThat(node.metric("players")).isOne();
  }

  @Test
  void aSecondLoginReplacesTheFirstAndItsToken() {
    start();
    Seat first = login("ann");
    push(first, 1);
    Seat second = login("ann");
    push(second, 2);

    assertThat(news(first)).containsExactly("1:1", "2:{\"reason\":\"replaced\"}");
    assertThat(first.client().isOpen()).isFalse();
    assertThat(news(second)).containsExactly("1:2");
    assertThat(connect().attempt(RESUME, first.resumeAfter(1))).isEqualTo("401 bad_resume");
    node.advance(WINDOW.multipliedBy(2));
    assertThat(seen)
        .containsExactly(
            new Event.PlayerOnline(first.player()), new Event.PlayerResync(first.player()));
  }

  @Test
  void aReplacedConnectionThatLingersIsNobody() {
    start();
    Seat first = login("ann");
    first.client().cutSilently();
    Seat second = login("ann");
    first.client().write(SESSION, LOGOUT, null);
    node.settle();

    assertThat(who(second.client())).isEqualTo(second.player().id());
  }

  @Test
  void aConnectionThatBecomesSomeoneElseDropsItsFirstPlayer() {
    start();
    Seat ann = login("ann");
    Seat bob = new Seat(ann.client(), ann.client().ask(LOGIN, guest("bob")));
    push(ann, 1);
    node.advance(WINDOW);

    assertThat(news(bob)).isEmpty();
    assertThat(seen).endsWith(new Event.PlayerOffline(ann.player()));
    assertThat(who(bob.client())).isEqualTo(bob.player().id());
  }

  @Test
  void aLogoutEndsTheSessionAndKeepsTheConnection() {
    start();
    Seat ann = login("ann");
    ann.client().ask(LOGOUT, null);

    assertThat(who(ann.client())).isEqualTo(NOBODY);
    assertThat(ann.client().attempt(LOGOUT, null)).isEqualTo(NOBODY);
    assertThat(ann.client().attempt(RESUME, ann.resumeAfter(0))).isEqualTo("401 bad_resume");
    assertThat(seen).endsWith(new Event.PlayerOffline(ann.player()));
  }

  @Test
  void aKickSaysWhyAndEndsTheSessionOnce() {
    start();
    Seat ann = login("ann");
    inGame(game -> game.players().kick(ann.player(), "cheating"));

    assertThat(news(ann)).containsExactly("1:{\"reason\":\"cheating\"}");
    assertThat(ann.client().isOpen()).isFalse();
    assertThat(connect().attempt(RESUME, ann.resumeAfter(0))).isEqualTo("401 bad_resume");
    node.advance(WINDOW.multipliedBy(2));
    assertThat(seen)
        .containsExactly(
            new Event.PlayerOnline(ann.player()), new Event.PlayerOffline(ann.player()));
    assertThat(login("ann").player()).isEqualTo(ann.player());
  }

  @Test
  void aPushToAllReachesTheDroppedButNotStrangers() {
    start();
    RawClient stranger = connect();
    Seat ann = login("ann");
    Seat bob = login("bob");
    bob.client().hangUp();
    push(ann, 1);
    inGame(game -> game.players().pushToAll(GAME, NEWS, 2));

    assertThat(news(ann)).containsExactly("1:1", "2:2");
    assertThat(news(enter(RESUME, bob.resumeAfter(0)))).containsExactly("1:2");
    assertThat(stranger.pushes()).isEmpty();
  }

  @Test
  void aFullNodeRefusesOnlyNewPlayers() {
    builder.set("sessions.max_players", "2");
    start();
    login("ann").client().hangUp();
    login("bob");

    assertThat(connect().attempt(LOGIN, guest("cy"))).isEqualTo("503 server_full");
    login("ann").client().ask(LOGOUT, null);
    assertThat(connect().attempt(LOGIN, guest("cy"))).isEqualTo("200");
  }

  @Test
  void aLinkAddsAWayInUnlessAnotherHasIt() {
    start();
    Seat ann = login("ann");
    Seat bob = login("bob");

    assertThat(connect().attempt(LINK, guest("tablet"))).isEqualTo(NOBODY);
    assertThat(ann.client().attempt(LINK, guest("tablet"))).isEqualTo("200");
    assertThat(ann.client().attempt(LINK, guest("tablet"))).isEqualTo("200");
    assertThat(bob.client().attempt(LINK, guest("tablet"))).isEqualTo("409 already_linked");
    assertThat(login("tablet").player()).isEqualTo(ann.player());
  }

  @Test
  void ofTwoLinksThatRaceOneWins() {
    start();
    List<RawClient> racers = List.of(login("ann").client(), login("bob").client());
    racers.forEach(racer -> racer.write(SESSION, LINK, guest("tablet")));

    assertThat(racers.stream().map(racer -> outcome(racer.answer(2).orElseThrow())))
        .containsExactlyInAnyOrder("200", "409 already_linked");
  }

  @Test
  void aPlayerHasAHundredWaysInAtMost() {
    start();
    RawClient ann = login("ann").client();
    IntStream.range(1, 100).forEach(i -> ann.ask(LINK, guest("device " + i)));

    assertThat(ann.attempt(LINK, guest("one more"))).isEqualTo("409 too_many_logins");
  }

  @Test
  void anErasedPlayersWaysInLeadToNewPlayers() {
    start();
    Seat ann = login("ann");
    ann.client().ask(LINK, guest("tablet"));
    inGame(game -> game.store().erasePlayer(ann.player()));

    assertThat(List.of(ann.player(), login("ann").player(), login("tablet").player()))
        .doesNotHaveDuplicates();
  }
}
