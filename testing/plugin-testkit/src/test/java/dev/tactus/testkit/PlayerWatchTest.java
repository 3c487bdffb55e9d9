package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code Players.watch}. What is noted is the id of each connection, or 0 for none. */
class PlayerWatchTest extends NodeFixture {
  private static final int WATCH = 1;
  private static final int UNWATCH = 2;

  private TestClient ann;

  @BeforeEach
  void startWatcher() {
    start(
        context -> {
          context.publicRoute(
              7,
              WATCH,
              Player.class,
              request -> {
                context
                    .players()
                    .watch(
                        request.data(),
                        connection -> seen.add(connection.map(Connection::id).orElse(0L)));
                request.reply();
              });
          context.publicRoute(
              7,
              UNWATCH,
              Player.class,
              request -> {
                context.players().unwatch(request.data());
                request.reply();
              });
        });
    ann = node.login("ann");
  }

  private void ask(int action, Player player) {
    node.connect().request(7, action, player, Void.class);
    node.settle();
  }

  @Test
  void aWatchHearsOfADropAResumeASecondLoginAndALogout() {
    ask(WATCH, ann.player());
    node.login("bob");

    ann.close();
    node.settle();
    ann.resume();
    node.login("ann").request(1001, 4, null);
    node.settle();

    assertThat(seen).map(id -> id.equals(0L)).containsExactly(false, true, false, false, true);
    assertThat(seen).filteredOn(id -> !id.equals(0L)).doesNotHaveDuplicates();
  }

  @Test
  void aPlayerWhoIsOfflineHasNoConnection() {
    ask(WATCH, new Player("nobody"));

    assertThat(seen).containsExactly(0L);
  }

  @Test
  void aSecondWatchReplacesTheFirstAndUnwatchEndsIt() {
    ask(WATCH, ann.player());
    ask(WATCH, ann.player());
    seen.clear();

    ann.close();
    node.settle();
    ask(UNWATCH, ann.player());
    ann.resume();
    node.settle();

    assertThat(seen).containsExactly(0L);
  }
}
