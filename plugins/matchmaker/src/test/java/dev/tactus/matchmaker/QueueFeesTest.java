package dev.tactus.matchmaker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.matchmaker.Protocol.Queued;
import dev.tactus.testkit.TestClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An admission that charges a fee charges it once for each match that the matchmaker finds. */
class QueueFeesTest extends MatchmakerFixture {
  private final AtomicLong annsFees = new AtomicLong();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTicketThatACrashEndedIsNotPaidForAgain(boolean hasKey) {
    RoomType paid =
        RoomType.of("paid", room -> new Room() {})
            .maxPlayers(2)
            .admission(
                String.class,
                (context, applicant) ->
                    context
                        .store()
                        .ofPlayer(applicant.player())
                        .increment("fees", 1)
                        .thenAccept(applicant.join().equals("ann") ? annsFees::set : sum -> {}));
    RoomProvider club = plugin -> List.of(paid);
    node = Games.node(context -> {}).plugin("club", club).start();
    Map<String, Object> wish = wish("paid", "join", "ann");
    node.login("ann").request(1004, 1, wish, hasKey ? "k" : null).data(Queued.class);

    node.crash();
    TestClient ann = node.login("ann");
    ann.request(1004, 1, wish, hasKey ? "k" : null).data(Queued.class);
    waiting("bob", "paid", "join", "bob");
    pass(1);

    assertThat(found(ann)).hasSize(1);
    assertThat(annsFees).hasValue(1);
    ann.request(1004, 1, wish).data(Queued.class);
    assertThat(annsFees).hasValue(2);
  }
}
