package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.LINK;
import static dev.tactus.testkit.RawClient.LOGIN;
import static dev.tactus.testkit.RawClient.SESSION;
import static dev.tactus.testkit.RawClient.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PasswordTest extends PlayersFixture {
  private static final String RIGHT = "correct horse";
  private static final String WRONG = "401 bad_credentials";
  private static final String LIMITED = "429 too_many_tries";

  @BeforeEach
  void hashQuickly() {
    set("cost", 4);
  }

  private void set(String key, int value) {
    builder.set("plugins.auth.password." + key, "" + value);
  }

  private static Map<String, Object> password(String name, String password) {
    return Map.of("method", "password", "username", name, "password", password);
  }

  private static Map<String, Object> account(String name, String password) {
    return with(password(name, password), "create", true);
  }

  private String tryFrom(String address, String name, String password) {
    return new RawClient(node, address).attempt(LOGIN, password(name, password));
  }

  private List<String> allAtOnce(Stream<Map<String, Object>> logins) {
    List<RawClient> clients = new ArrayList<>();
    logins.forEach(
        login -> {
          RawClient client = connect();
          client.write(SESSION, LOGIN, login);
          clients.add(client);
        });
    return clients.stream().map(client -> outcome(client.answer(1).orElseThrow())).toList();
  }

  @Test
  void anAccountIsMadeOnlyWhenAskedFor() {
    start();
    assertThat(connect().attempt(LOGIN, password("ann", RIGHT))).isEqualTo(WRONG);
    Player ann = enter(LOGIN, account("ann", RIGHT)).player();
    node.restart();

    assertThat(connect().attempt(LOGIN, account("ann", "another one"))).isEqualTo("409 name_taken");
    assertThat(connect().attempt(LOGIN, password("ann", "another one"))).isEqualTo(WRONG);
    assertThat(enter(LOGIN, password("ann", RIGHT)).player()).isEqualTo(ann);
  }

  @Test
  void aGuestWhoLinksAPasswordStaysTheSamePlayer() {
    start();
    Seat guest = login("ann");
    guest.client().ask(LINK, account("ann", RIGHT));

    assertThat(login("bob").client().attempt(LINK, password("ann", RIGHT)))
        .isEqualTo("409 already_linked");
    assertThat(enter(LOGIN, password("ann", RIGHT)).player()).isEqualTo(guest.player());
  }

  @Test
  void erasingAPlayerFreesTheirName() {
    start();
    Player ann = enter(LOGIN, account("ann", RIGHT)).player();
    inGame(game -> game.store().erasePlayer(ann));

    assertThat(connect().attempt(LOGIN, password("ann", RIGHT))).isEqualTo(WRONG);
    assertThat(enter(LOGIN, account("ann", "another one")).player()).isNotEqualTo(ann);
  }

  @Test
  void ofTwoWhoRaceForANameOneGetsIt() {
    start();
    assertThat(allAtOnce(Stream.of(account("ann", RIGHT), account("ann", "another one"))))
        .containsExactlyInAnyOrder("200", "409 name_taken");
  }

  @Test
  void aNameAndAPasswordAreTheSameHoweverTheyAreTyped() {
    start();
    Player zoe = enter(LOGIN, account("Zo\u00eb Ray", "caf\u00e9 au lait")).player();

    assertThat(enter(LOGIN, password(" ZOE\u0308  \uff52ay", "cafe\u0301 au lait")).player())
        .isEqualTo(zoe);
  }

  @Test
  void allOfALongPasswordCounts() {
    start();
    String stem = "x".repeat(100);
    enter(LOGIN, account("ann", stem + "a"));

    assertThat(connect().attempt(LOGIN, password("ann", stem + "b"))).isEqualTo(WRONG);
    assertThat(connect().attempt(LOGIN, password("ann", stem + "a"))).isEqualTo("200");
  }

  @Test
  void badNamesAndPasswordsAreRefused() {
    start();
    for (String name : List.of("", " ", "a\0b", "a\u202eb", "x".repeat(255))) {
      assertThat(connect().attempt(LOGIN, account(name, RIGHT))).isEqualTo("400 bad_username");
    }
    for (String password : List.of("", "1234567", "x".repeat(4097))) {
      assertThat(connect().attempt(LOGIN, account("ann", password))).isEqualTo("400 bad_password");
    }
  }

  @Test
  void anAddressRunsOutOfGuessesAtANameAndGetsThemBack() {
    start();
    enter(LOGIN, account("ann", RIGHT));
    for (int guess = 0; guess < 10; guess++) {
      assertThat(tryFrom("192.0.2.1", "ann", "guess")).isEqualTo(WRONG);
    }

    assertThat(tryFrom("192.0.2.1", "ANN", RIGHT)).isEqualTo(LIMITED);
    assertThat(tryFrom("192.0.2.2", "ann", RIGHT)).isEqualTo("200");
    node.advance(Duration.ofMinutes(1));
    assertThat(tryFrom("192.0.2.1", "ann", "guess")).isEqualTo(WRONG);
    assertThat(tryFrom("192.0.2.1", "ann", "guess")).isEqualTo(LIMITED);
  }

  @Test
  void guessesSentAllAtOnceCountToo() {
    start();
    List<String> outcomes = allAtOnce(Stream.generate(() -> password("ann", "guess")).limit(30));

    assertThat(outcomes).containsOnly(WRONG, LIMITED).filteredOn(WRONG::equals).hasSize(10);
  }

  @Test
  void rightPasswordsUseNoGuessesUp() {
    set("tries.per_name_and_address", 1);
    start();
    enter(LOGIN, account("ann", RIGHT));

    assertThat(Stream.generate(() -> tryFrom("192.0.2.1", "ann", RIGHT)).limit(3))
        .containsOnly("200");
  }

  @Test
  void aCrowdOfGuessersDoesNotLockAPlayerOutAtHome() {
    set("tries.per_name", 3);
    start();
    new RawClient(node, "198.51.100.7").ask(LOGIN, account("ann", RIGHT));

    assertThat(IntStream.range(1, 5).mapToObj(i -> tryFrom("192.0.2." + i, "ann", "guess")))
        .containsExactly(WRONG, WRONG, WRONG, LIMITED);
    assertThat(tryFrom("198.51.100.7", "ann", RIGHT)).isEqualTo("200");
  }

  @Test
  void aNetworkRunsOutOfTriesAcrossNamesUnlessItIsLoopback() {
    set("tries.per_address", 2);
    start();

    assertThat(IntStream.range(1, 4).mapToObj(i -> tryFrom("2001:db8::" + i, "n" + i, "guess")))
        .containsExactly(WRONG, WRONG, LIMITED);
    assertThat(tryFrom("2001:db8:0:1::1", "n", "guess")).isEqualTo(WRONG);
    assertThat(IntStream.range(1, 4).mapToObj(i -> tryFrom("::1", "n" + i, "guess")))
        .containsOnly(WRONG);
  }

  @Test
  void hashesBeyondTheQueueAreRefusedAndTheRestFinish() {
    set("threads", 1);
    set("queue", 2);
    start();

    assertThat(allAtOnce(IntStream.range(0, 5).mapToObj(i -> account("n" + i, RIGHT))))
        .containsExactly("200", "200", "200", "503 overloaded", "503 overloaded");
    assertThat(connect().attempt(LOGIN, account("n4", RIGHT))).isEqualTo("200");
  }
}
