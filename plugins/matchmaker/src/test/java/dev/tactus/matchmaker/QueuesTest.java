package dev.tactus.matchmaker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.matchmaker.Protocol.Cancelled;
import dev.tactus.matchmaker.Protocol.Queued;
import dev.tactus.testkit.TestClient;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must hold over all the kinds, although each has a queue of its own. */
class QueuesTest extends MatchmakerFixture {
  @Test
  void ofRequestsForTwoKindsAtOnceTheFirstGetsTheTicket() {
    start();
    TestClient ann = node.login("ann");

    int duel = ann.send(1004, 1, wish("duel"));
    int party = ann.send(1004, 1, wish("party"));

    assertThat(ann.await(duel).code()).isEqualTo(200);
    assertFails(ann.await(party), 409, "already_queued");
    assertThat(node.metric("matchmaker_tickets")).isEqualTo(1);
  }

  @Test
  void aCancelAndARequestForAnotherKindKeepTheirOrder() {
    start();
    TestClient ann = waiting("ann", "duel");

    int cancel = ann.send(1004, 2, null);
    int party = ann.send(1004, 1, wish("party"));

    assertThat(ann.await(cancel).data(Cancelled.class).cancelled()).isTrue();
    assertThat(ann.await(party).code()).isEqualTo(200);
    assertThat(cancel(ann)).isTrue();
    assertThat(node.metric("matchmaker_tickets")).isZero();
  }

  @Test
  void aTicketCanBeCancelledUntilItsLastSecond() {
    start();
    TestClient ann = waiting("ann", "duel");

    pass(299);

    assertFails(queue(ann, "party"), 409, "already_queued");
    assertThat(cancel(ann)).isTrue();
  }

  @Test
  void maxTicketsCountsAllTheKindsOfANode() {
    node = Games.node(context -> {}).set("plugins.matchmaker.max_tickets", "1").start();
    TestClient ann = waiting("ann", "duel");
    TestClient bob = node.login("bob");

    assertFails(queue(bob, "party"), 503, "overloaded");
    cancel(ann);
    assertThat(queue(bob, "party").code()).isEqualTo(200);
  }

  @Test
  void aKindThatCouldNotBeAKeyIsUnknownToo() {
    start();
    TestClient ann = node.login("ann");

    assertThat(queue(ann, "").code()).isEqualTo(404);
    assertThat(queue(ann, "k".repeat(600)).code()).isEqualTo(404);
    assertThat(cancel(ann)).isFalse();
  }

  @Test
  void aReloadEndsEachTicketOnceAndThePlayersMayQueueAgain() {
    start();
    TestClient ann = waiting("ann", "duel");
    TestClient bob = waiting("bob", "party");

    node.reload("matchmaker", MatchmakerPlugin.class);
    pass(3);

    assertThat(endings(ann)).containsExactly("restarted");
    assertThat(endings(bob)).containsExactly("restarted");
    queue(ann, "duel");
    queue(bob, "duel");
    assertThat(node.metric("matchmaker_tickets")).isEqualTo(2);
    pass(1);
    assertThat(match(ann).room()).isEqualTo(match(bob).room());
  }

  @Test
  void whenAPartOfTheIndexGoesItsPlayersTicketsEnd() {
    start(
        lobby ->
            lobby.route(
                7,
                1,
                Void.class,
                request -> {
                  lobby
                      .keyed(
                          "matchmaker/" + PlayerIndex.TYPE, PlayerIndex.shardOf(request.player()))
                      .stop();
                  request.reply();
                }));
    TestClient ann = waiting("ann", "duel");
    TestClient bob =
        Stream.iterate(0, i -> i + 1)
            .map(i -> node.login("bob" + i))
            .filter(
                other ->
                    !PlayerIndex.shardOf(other.player()).equals(PlayerIndex.shardOf(ann.player())))
            .findFirst()
            .orElseThrow();
    queue(bob, "duel", "rating", 5000);

    ann.request(7, 1, null);
    pass(1);

    assertThat(endings(ann)).containsExactly("restarted");
    assertThat(queue(ann, "party").code()).isEqualTo(200);
    assertThat(cancel(bob)).isTrue();
  }

  @Test
  void aRepeatedKeyGetsItsMatchedTicketForTwiceTheTimeout() {
    start();
    TestClient ann = node.login("ann");
    Supplier<Queued> again = () -> ann.request(1004, 1, wish("duel"), "k").data(Queued.class);
    Queued ticket = again.get();
    waiting("bob", "duel");

    node.advance(Duration.ofMinutes(9));
    assertThat(again.get()).isEqualTo(ticket);
    node.advance(Duration.ofMinutes(2));
    assertThat(again.get()).isNotEqualTo(ticket);
  }
}
