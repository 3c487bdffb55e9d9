package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.timer.TimerQueue;

/** One player's place in a match. */
final class Seat {

  final Player player;
  final ByteString data;
  final SeatAnswers answers;
  long keptUntil = TimerQueue.NEVER;
  int roundTripMillis;

  /** The number of the last input that has been applied. */
  long lastInput;

  /** The last such number that has been an output. */
  long shownInput;

  /** How far the player's screen was behind at that input, in 256ths of a tick. */
  int lag;

  Seat(Player player, ByteString data, SeatAnswers answers) {
    this.player = player;
    this.data = data;
    this.answers = answers;
  }

  Seat(Snapshot.Seat saved) {
    this(new Player(saved.getPlayer()), saved.getData(), new SeatAnswers(saved));
    keptUntil = saved.getKeptUntil();
    roundTripMillis = saved.getRoundTripMillis();
    lastInput = shownInput = saved.getLastInput();
    lag = saved.getLag();
  }

  boolean isConnected() {
    return keptUntil == TimerQueue.NEVER;
  }

  void save(Snapshot.Seat.Builder saved) {
    saved
        .setPlayer(player.id())
        .setData(data)
        .setKeptUntil(keptUntil)
        .setRoundTripMillis(roundTripMillis)
        .setLastInput(lastInput)
        .setLag(lag);
    answers.save(saved);
  }
}
