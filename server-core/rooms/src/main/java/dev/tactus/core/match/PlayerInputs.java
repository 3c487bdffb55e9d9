package dev.tactus.core.match;

import dev.tactus.api.Player;
import dev.tactus.core.journal.Input;
import dev.tactus.core.session.NumberedInputs;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Applies the numbered inputs of a match's seats, and says how far each seat has come. */
public final class PlayerInputs {
  private final Kind kind;
  private final SeatTable table;
  private @Nullable BiConsumer<Player, RawData> handler;

  PlayerInputs(Kind kind, SeatTable table) {
    this.kind = kind;
    this.table = table;
  }

  <T> void setHandler(Class<T> type, BiConsumer<Player, T> typed) {
    if (!kind.ticks()) {
      throw new IllegalStateException(kind.name() + " needs a tick rate to take inputs");
    }
    if (handler != null) {
      throw new IllegalStateException(kind.name() + " already has a handler for inputs");
    }
    DataType<T> dataType = kind.values().dataType(type);
    handler = (player, data) -> typed.accept(player, dataType.read(data));
  }

  public boolean hasHandler() {
    return handler != null;
  }

  /** The number of the player's last input that has been applied; -1 if they have no seat. */
  public long lastOf(Player player) {
    Seat seat = table.seats.get(player.id());
    return seat == null ? -1 : seat.lastInput;
  }

  /**
   * An input that isn't the seat's next was meant for a seat that has ended earlier in the step.
   */
  void apply(@Nullable Seat seat, Input.Numbered input) {
    if (handler != null && seat != null && input.getNumber() == seat.lastInput + 1) {
      seat.lastInput++;
      seat.lag = input.getLag();
      handler.accept(seat.player, new RawData(input.getData(), input.getIsProtobuf()));
    }
  }

  /** How far the player's screen is behind, in 256ths of a tick. */
  long lagOf(Seat seat) {
    return seat.lastInput > 0 ? seat.lag : ticksOf(seat.roundTripMillis, kind.rules().tickHertz());
  }

  /** A time in 256ths of a tick. */
  public static long ticksOf(long millis, int hertz) {
    return millis * hertz * NumberedInputs.TICK / 1000;
  }

  /** Call when the views have been captured. */
  void showProgress(Outbox outbox) {
    if (handler != null) {
      for (Seat seat : table.seats.values()) {
        if (seat.shownInput != seat.lastInput) {
          seat.shownInput = seat.lastInput;
          outbox.add(new Output.Progress(seat.player, seat.shownInput));
        }
      }
    }
  }

  /** Each seat's progress as it was last shown. */
  List<Output.Progress> shown() {
    return table.seats.values().stream()
        .filter(seat -> seat.shownInput > 0)
        .map(seat -> new Output.Progress(seat.player, seat.shownInput))
        .toList();
  }
}
