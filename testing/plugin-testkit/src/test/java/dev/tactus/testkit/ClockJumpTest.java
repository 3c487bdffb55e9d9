package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Player;
import dev.tactus.api.store.Write;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The wall clock is set forwards or back while a node runs, or while it is down. */
class ClockJumpTest extends AdminFixture {
  private static final Duration YEARS = Duration.ofDays(3650);

  @BeforeEach
  void startWithoutTicks() {
    builder.set("tick_hertz", "0").set("plugins.auth.password.cost", "4");
    startWith(main -> {});
  }

  static Stream<Duration> jumps() {
    return Stream.of(Duration.ofHours(5), YEARS).flatMap(jump -> Stream.of(jump, jump.negated()));
  }

  private void shift(Duration jump) {
    node.simulation.shiftWallClock(jump);
  }

  /** Quicker than an advance, since each periodic task runs only at the start and the end. */
  private void pass(Duration time) {
    node.advance(seconds(10));
    node.stall(time);
    node.settle();
  }

  private long payOnce(String key) {
    return asService(main -> main.store().group("bank").once(key).increment("paid", 1))
        .data(Long.class);
  }

  private void offerFor(Duration time, String key) {
    List<Write> offer = List.of(Write.put(key, true).expiresIn(time));
    asService(main -> main.store().group("offers").write(offer));
  }

  private List<String> offers() {
    return List.of(
        asService(main -> main.store().group("offers").keys("", 9)).data(String[].class));
  }

  private String finishAMatch() {
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.request(FINISH, null);
    ann.close();
    return room.id();
  }

  @ParameterizedTest
  @MethodSource("jumps")
  void aJumpThatIsPutRightCostsNothing(Duration jump) {
    finishAMatch();
    payOnce("before");
    offerFor(Duration.ofHours(2), "before");
    Player cheat = login("cheat").player();
    done(control().players().ban(cheat, "", Optional.of(Duration.ofHours(2))));

    shift(jump);
    pass(Duration.ofMinutes(30));
    assertThat(logged("The wall clock has jumped " + (jump.isNegative() ? "back" : "forwards")))
        .singleElement()
        .asString()
        .contains(jump.abs().equals(YEARS) ? "3650d 0h 0m 0s" : "0d 5h 0m 0s", "set it right");
    assertThat(List.of(payOnce("before"), payOnce("during"))).containsExactly(1L, 2L);
    offerFor(Duration.ofHours(2), "during");
    finishAMatch();

    shift(jump.negated());
    pass(Duration.ofHours(1));
    assertThat(logged("to where it was before")).hasSize(1);
    assertThat(List.of(payOnce("before"), payOnce("during"))).containsExactly(1L, 2L);
    assertThat(offers()).containsExactly("before", "during");
    assertThat(recordNames()).hasSize(2);
    assertThatThrownBy(() -> login("cheat")).hasMessageContaining("banned");
  }

  @Test
  void aJumpThatLastsAnHourIsFollowed() {
    finishAMatch();
    offerFor(Duration.ofDays(1), "offer");
    shift(YEARS);
    pass(Duration.ofMinutes(59));
    assertThat(offers()).containsExactly("offer");
    pass(Duration.ofMinutes(7));
    assertThat(logged("now follow the wall clock")).hasSize(1);
    assertThat(offers()).isEmpty();
    assertThat(recordNames()).isEmpty();
  }

  @Test
  void aSmallCorrectionIsFollowedAtOnceAndInSilence() {
    offerFor(seconds(20), "offer");
    shift(seconds(30));
    assertThat(offers()).isEmpty();
    assertThat(logged("wall clock")).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("jumps")
  void matchesAndSessionsGoOn(Duration jump) {
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    room.request(ADD, 1);
    ann.close();
    shift(jump);
    node.advance(seconds(20));
    assertThat(ann.resume().code()).isEqualTo(200);
    assertThat(room.request(ADD, 2).data(Total.class).sum()).isEqualTo(3);
  }

  @ParameterizedTest
  @MethodSource("jumps")
  void afterARestartMatchesGoOnAndNoGameIdIsUsedAgain(Duration jump) {
    long first = Long.parseLong(finishAMatch());
    TestRoom room = login("bob").joinOrCreate("game");
    room.request(ADD, 1);
    node.crash(() -> shift(jump));
    assertThat(login("bob").joinOrCreate("game").request(ADD, 2).data(Total.class).sum())
        .isEqualTo(3);
    long second = Long.parseLong(login("cy").create("game", null, null).id());
    node.crash(() -> shift(jump.negated()));
    long third = Long.parseLong(login("di").create("game", null, null).id());
    assertThat(List.of(first, Long.parseLong(room.id()), second, third))
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void aJumpBackLocksNobodyOut() {
    Map<String, Object> login =
        Map.of("method", "password", "username", "ann", "password", "a wrong guess");
    assertThat(node.connect().request(1001, 2, login).code()).isEqualTo(401);
    shift(YEARS.negated());
    assertThat(node.connect().request(1001, 2, login).code()).isEqualTo(401);
  }
}
