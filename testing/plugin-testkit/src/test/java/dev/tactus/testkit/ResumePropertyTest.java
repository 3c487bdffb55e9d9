package dev.tactus.testkit;

import static dev.tactus.testkit.RawClient.PING;
import static dev.tactus.testkit.RawClient.RESUME;
import static dev.tactus.testkit.RawClient.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** However connections fail, a client gets each push once and in order, or is told to resync. */
class ResumePropertyTest extends PlayersFixture {
  private static final int KEPT = 8;

  private int resumes;
  private int resyncs;

  @Test
  void eachMissedPushComesOnceAndInOrderOrElseAResync() {
    builder.set("sessions.resume_pushes", "" + KEPT);
    start();
    for (int seed = 0; seed < 40; seed++) {
      try {
        new Journey(seed).run();
      } catch (AssertionError failure) {
        throw new AssertionError("seed " + seed, failure);
      }
    }

    assertThat(resumes).isGreaterThan(100);
    assertThat(resyncs).isGreaterThan(100);
  }

  /** One player on a bad network. The game pushes 1, 2, 3 and so on. */
  private final class Journey {
    private final Random random;
    private final List<RawClient> lingering = new ArrayList<>();
    private Seat seat;
    private boolean connected = true;
    private int pushed;
    private int lastNews;
    private int lastSeq;
    private int read;

    /** The server has started {@code seq} again, in a reply that never arrived. */
    private boolean missedAResync;

    Journey(int seed) {
      random = new Random(seed);
      seat = login("player " + seed);
    }

    void run() {
      for (int step = 0; step < 120; step++) {
        switch (random.nextInt(9)) {
          case 0, 1, 2 -> pushSome();
          case 3 -> seat.client().write(SESSION, PING, Map.of("seq", lastSeq));
          case 4 -> lose();
          case 5 -> closeALostOne();
          case 6 -> resumeAndLoseTheReply();
          case 7 -> node.advance(ms(random.nextInt(400)));
          default -> resume();
        }
        readPushes();
      }
      resume();
      readPushes();
      assertThat(seen).doesNotContain(new Event.PlayerOffline(seat.player()));
    }

    private void pushSome() {
      push(seat, Stream.generate(() -> ++pushed).limit(1 + random.nextInt(KEPT)).toArray());
    }

    private void lose() {
      if (connected) {
        seat.client().cutSilently();
        lingering.add(seat.client());
        connected = false;
      }
    }

    private void closeALostOne() {
      if (!lingering.isEmpty()) {
        lingering.remove(random.nextInt(lingering.size())).hangUp();
      }
    }

    private boolean needsResync() {
      return missedAResync || pushed - lastNews > KEPT;
    }

    private void resumeAndLoseTheReply() {
      lose();
      RawClient doomed = connect();
      doomed.cutSilently();
      doomed.write(SESSION, RESUME, seat.resumeAfter(lastSeq));
      lingering.add(doomed);
      missedAResync = needsResync();
    }

    private void resume() {
      lose();
      seat = enter(RESUME, seat.resumeAfter(lastSeq));
      assertThat(seat.welcome().path("resync").asBoolean()).isEqualTo(needsResync());
      if (needsResync()) {
        resyncs++;
        lastNews = pushed;
        lastSeq = 0;
      } else {
        resumes++;
      }
      connected = true;
      missedAResync = false;
      read = 0;
    }

    private void readPushes() {
      List<String> all = news(seat);
      while (read < all.size()) {
        assertThat(all.get(read++)).isEqualTo(++lastSeq + ":" + ++lastNews);
      }
      if (connected) {
        assertThat(lastNews).isEqualTo(pushed);
      }
    }
  }
}
