package dev.tactus.example.cards;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.matchmaker.Matched;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each player gets five of the cards 1 to 20. One leads a card and the other answers; the higher
 * takes the trick and leads next. Three tricks win.
 */
final class Tricks implements Room {
  static final int PLAY = 1;
  static final Duration TIME_TO_COME = Duration.ofSeconds(30);
  static final Duration TURN_TIME = Duration.ofSeconds(20);
  private static final int DECK = 20;
  private static final int HAND = 5;

  record Play(int card) {}

  record Outcome(Player winner) {}

  /** What all may see of a player. */
  record Side(int cards, int tricks) {}

  /**
   * What one client sees.
   *
   * @param turnEnds in milliseconds of match time
   * @param watchCode for a player to give to spectators
   */
  record View(
      Map<Player, Side> sides,
      @Nullable Player turn,
      long turnEnds,
      @Nullable Integer led,
      List<Integer> hand,
      @Nullable String watchCode) {}

  private static final class Seat {
    final List<Integer> hand = new ArrayList<>();
    int tricks;
  }

  private final RoomContext room;
  private final Map<Player, Seat> seats = new LinkedHashMap<>();
  private @Nullable String watchCode;
  private @Nullable Player turn;
  private @Nullable Integer led;
  private Duration turnEnds = Duration.ZERO;
  private long timer;

  Tricks(RoomContext room) {
    this.room = room;
    room.on(PLAY, Play.class, (player, play) -> play(player, play.card()));
    room.onMessage(Matched.MESSAGE, Matched.class, matched -> watchCode = matched.code());
    room.state(() -> view(List.of(), null));
    // The code opens free seats too, so it stays secret until both are taken.
    room.stateFor(player -> view(seat(player).hand, turn == null ? null : watchCode));
    timer = room.timers().after(TIME_TO_COME, room::finish);
  }

  @Override
  public void onJoin(Player player) {
    seats.put(player, new Seat());
    if (seats.size() == 2) {
      deal();
      beginTurn(room.players().get(room.random().nextInt(2)));
    }
  }

  @Override
  public void onLeave(Player player) {
    if (turn != null) {
      win(opponent(player));
    } else {
      room.finish();
    }
  }

  private void deal() {
    List<Integer> deck = new ArrayList<>(IntStream.rangeClosed(1, DECK).boxed().toList());
    Collections.shuffle(deck, room.random());
    Iterator<Integer> top = deck.iterator();
    for (Seat seat : seats.values()) {
      Stream.generate(top::next).limit(HAND).sorted().forEach(seat.hand::add);
    }
  }

  /** A player who runs out of time plays their lowest card. */
  private void beginTurn(Player player) {
    turn = player;
    turnEnds = room.now().plus(TURN_TIME);
    room.timers().cancel(timer);
    timer = room.timers().after(TURN_TIME, () -> play(player, seat(player).hand.get(0)));
  }

  private void play(Player player, int card) {
    if (!player.equals(turn)) {
      throw TactusException.refused("not_your_turn", "It isn't your turn.");
    }
    if (!seat(player).hand.remove(Integer.valueOf(card))) {
      throw TactusException.refused("no_such_card", "That card isn't in your hand.");
    }
    if (led == null) {
      led = card;
      beginTurn(opponent(player));
      return;
    }
    Player taker = card > led ? player : opponent(player);
    led = null;
    seat(taker).tricks++;
    if (seat(taker).tricks > HAND / 2) {
      win(taker);
    } else {
      beginTurn(taker);
    }
  }

  /** A room's write happens once, however often it is retried, and the finish waits for it. */
  private void win(Player winner) {
    turn = null;
    room.timers().cancel(timer);
    Store store = room.store();
    store.ofPlayer(winner).update(Profile.KEY, Profile.class, Profile::afterWin);
    store.ofPlayer(opponent(winner)).update(Profile.KEY, Profile.class, Profile::afterLoss);
    room.finish(new Outcome(winner));
  }

  private View view(List<Integer> hand, @Nullable String code) {
    Map<Player, Side> sides = new LinkedHashMap<>();
    seats.forEach((player, seat) -> sides.put(player, new Side(seat.hand.size(), seat.tricks)));
    return new View(sides, turn, turnEnds.toMillis(), led, hand, code);
  }

  private Seat seat(Player player) {
    return requireNonNull(seats.get(player));
  }

  private Player opponent(Player player) {
    return seats.keySet().stream().filter(other -> !other.equals(player)).findFirst().orElseThrow();
  }
}
