package dev.tactus.core.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Precision;
import dev.tactus.client.StateDecoder;
import dev.tactus.core.capture.Capture;
import dev.tactus.core.capture.Capturer;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.value.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What clients make of a view's pushes. The decoders were written apart from the encoder. */
class ViewTest {
  record Thing(int id, @Precision(0.01) double x, String colour) {}

  record Place(long x, double y) {}

  record OtherPlace(double x, long y) {}

  record World(List<Thing> things) {}

  private final Values values = new Values();
  private final Capturer capturer = new Capturer(values);
  private View view;
  private long tick;

  private final class Client {
    final StateDecoder decoder = new StateDecoder();
    final boolean isBinary;
    long seen;
    JsonNode state;

    Client(boolean isBinary) {
      this.isBinary = isBinary;
    }

    PushMessage sync() {
      PushMessage push = view.since(seen, isBinary);
      seen = view.version();
      if (isBinary) {
        StateDecoder.Update update = decoder.read(push.stateFrame());
        assertThat(update.room()).isEqualTo("42");
        assertThat(update.tick()).isEqualTo(tick);
        state = update.state();
      } else {
        JsonNode data = values.tree(push.data().json());
        state =
            push.action() == Protocol.STATE
                ? data.get("state")
                : io.fabric8.zjsonpatch.JsonPatch.apply(data.get("patch"), state);
      }
      return push;
    }
  }

  private void show(Object state) {
    capturer.onStepBegins();
    tick++;
    view =
        view == null
            ? new View("42", tick, tick, capturer.capture(state))
            : view.update(tick, tick, capturer.capture(state));
  }

  /** The size of the delta between two states, without the 5 bytes that each frame has. */
  private int bytesBetween(Object before, Object after) {
    Client client = new Client(true);
    show(before);
    client.sync();
    show(after);
    byte[] frame = client.sync().stateFrame();
    assertThat(client.state).isEqualTo(values.tree(values.show(after).json()));
    return frame.length - 5;
  }

  private static List<Thing> things(int count) {
    return new ArrayList<>(
        IntStream.range(0, count).mapToObj(i -> new Thing(i, i, "red")).toList());
  }

  /** {@code -Dseed=} tries other views. */
  @Test
  void everyClientHasWhatTheRoomShowed() {
    Random random = new Random(Long.getLong("seed", 1));
    RandomViews views = new RandomViews(random);
    List<Client> clients = Stream.of(true, true, true, false, false).map(Client::new).toList();
    Object state = null;
    int deltas = 0;
    for (int step = 0; step < 6000; step++) {
      state = step % 30 == 0 ? views.value(3) : views.change(state);
      show(state);
      JsonNode shown = values.tree(values.show(state).json());
      // A playback skips states, and a slow client misses some.
      for (Client client : random.nextInt(10) == 0 ? List.<Client>of() : clients) {
        if (random.nextInt(40) > 0) {
          deltas += client.sync().action() == Protocol.PATCH ? 1 : 0;
          assertThat(client.state).as("step %d", step).isEqualTo(shown);
          if (client.isBinary) {
            assertThat(client.state).as("the order at step %d", step).hasToString(shown.toString());
          }
        }
      }
    }
    assertThat(deltas).isGreaterThan(20_000);
  }

  /** Such records are captured without boxes, unless one of their numbers needs a repair. */
  @Test
  void aRecordOfNumbersMayChangeIntoAnyOther() {
    List<Object> places = new ArrayList<>();
    for (long whole : new long[] {0, 7, Capture.MAX_WHOLE, -Capture.MAX_WHOLE, Long.MAX_VALUE}) {
      for (double real : new double[] {0, -0.0, 1.25, Math.PI, Double.NaN}) {
        places.add(new Place(whole, real));
        places.add(new OtherPlace(real, whole));
        places.add(Map.of("x", whole, "y", real));
      }
    }
    Client client = new Client(true);
    for (Object before : places) {
      for (Object after : places) {
        for (Object place : List.of(before, after)) {
          show(List.of(place, tick));
          client.sync();
          assertThat(client.state.get(0)).hasToString(values.show(place).toString());
        }
      }
    }
  }

  @Test
  void clientsWithTheSameBaselineShareTheBytesWheneverTheyJoined() {
    Client early = new Client(true);
    Client late = new Client(true);
    for (int count = 0; count < 6; count++) {
      show(new World(things(count)));
      PushMessage push = early.sync();
      if (count == 3) {
        late.sync();
      } else if (count > 3) {
        assertThat(late.sync()).isSameAs(push);
        assertThat(late.state).isEqualTo(early.state);
      }
    }
  }

  @Test
  void aNameIsSentUntilTheClientHasIt() {
    Client client = new Client(true);
    List<Integer> sizes = new ArrayList<>();
    for (int step = 0; step < 4; step++) {
      show(new World(things(step % 2)));
      sizes.add(client.sync().stateFrame().length);
    }

    assertThat(sizes.get(1) - sizes.get(3)).isGreaterThan("idxcolourred".length());
  }

  @Test
  void aWholeStateHasNothingThatTheViewHasLost() {
    Client early = new Client(true);
    for (String word : List.of("first", "secret", "last")) {
      show(Map.of(word, word));
      early.sync();
    }

    BigInteger bits = new BigInteger(1, new Client(true).sync().stateFrame());
    String atEachOffset =
        IntStream.range(0, 8)
            .mapToObj(shift -> new String(bits.shiftLeft(shift).toByteArray(), ISO_8859_1))
            .reduce("", String::concat);
    assertThat(atEachOffset).contains("last").doesNotContain("secret");
  }

  @Test
  void namesOfAView() {
    Client client = new Client(true);
    for (int step = 0; step < 5; step++) {
      int first = step * 700;
      Object state =
          IntStream.range(first, first + 1200).mapToObj(i -> Map.of("k" + i, "v" + i)).toList();
      show(state);
      client.sync();
      assertThat(client.state).isEqualTo(values.toTree(state));
    }
  }

  @Test
  void aListWithIdsIsComparedById() {
    List<Thing> after = things(1000);
    after.remove(3);
    after.set(500, new Thing(501, 501.01, "red"));
    Collections.swap(after, 10, 900);

    assertThat(bytesBetween(new World(things(1000)), new World(after))).isLessThan(30);
  }

  @Test
  void aLogThatDropsItsOldestLineSendsOnlyTheNewest() {
    List<String> lines = IntStream.range(0, 51).mapToObj(i -> "line " + i).toList();

    assertThat(bytesBetween(lines.subList(0, 50), lines.subList(1, 51))).isLessThan(15);
    assertThat(bytesBetween(lines.subList(1, 51), lines.subList(0, 50))).isLessThan(15);
  }

  @Test
  void aShortDecimalIsSentAsADifference() {
    List<Thing> moved =
        things(100).stream().map(old -> new Thing(old.id(), old.x() + Math.E, "red")).toList();

    assertThat(bytesBetween(things(100), moved)).isLessThan(100 * 3);
  }
}
