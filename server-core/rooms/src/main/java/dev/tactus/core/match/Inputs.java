package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Failure;
import dev.tactus.core.journal.Input;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Unicode;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes inputs. */
public final class Inputs {
  private static final Logger LOG = LoggerFactory.getLogger("values");

  private Inputs() {}

  public static Input say(Player player, int action, RawData data, String key) {
    return of(player)
        .setSay(
            Input.Say.newBuilder()
                .setAction(action)
                .setData(data.bytes())
                .setIsProtobuf(data.isProtobuf())
                .setKey(key))
        .build();
  }

  public static Input numbered(Player player, long number, RawData data, int lag) {
    return of(player)
        .setNumbered(
            Input.Numbered.newBuilder()
                .setNumber(number)
                .setData(data.bytes())
                .setIsProtobuf(data.isProtobuf())
                .setLag(lag))
        .build();
  }

  public static Input join(Player player, Input.Join.Pass pass, ByteString seat) {
    return of(player).setJoin(Input.Join.newBuilder().setPass(pass).setSeat(seat)).build();
  }

  public static Input leave(Player player, String reason) {
    return of(player).setLeave(Input.Leave.newBuilder().setReason(whole(reason))).build();
  }

  public static Input connected(Player player, boolean isConnected) {
    return of(player).setConnected(isConnected).build();
  }

  public static Input roundTrip(Player player, int millis) {
    return of(player).setRoundTripMillis(millis).build();
  }

  public static Input reserve(Player player, ByteString seat) {
    return of(player).setReserve(seat).build();
  }

  public static Input message(String name, ByteString data) {
    return Input.newBuilder()
        .setLetter(Input.Letter.newBuilder().setName(name).setData(data))
        .build();
  }

  public static Input result(long callNumber, ByteString data) {
    return Input.newBuilder()
        .setResult(Input.Result.newBuilder().setErrand(callNumber).setData(data))
        .build();
  }

  public static Input result(long callNumber, TactusException failure) {
    TactusException recorded =
        new TactusException(failure.code(), whole(failure.reason()), whole(failure.getMessage()));
    return Input.newBuilder()
        .setResult(Input.Result.newBuilder().setErrand(callNumber).setFailure(failure(recorded)))
        .build();
  }

  public static Input close(String reason) {
    return Input.newBuilder().setClose(whole(reason)).build();
  }

  public static Input recovered(Duration seatsWait) {
    return Input.newBuilder().setRecovered(Durations.nanos(seatsWait)).build();
  }

  /** A record holds a reason as UTF-8, and a replay must see the text that the live match saw. */
  static String whole(String reason) {
    if (Unicode.isWhole(reason)) {
      return reason;
    }
    LOG.warn("A reason has half of a character, which is sent as U+FFFD");
    return Unicode.repair(reason);
  }

  private static Input.Builder of(Player player) {
    return Input.newBuilder().setPlayer(player.id());
  }

  static Failure failure(TactusException exception) {
    return Failure.newBuilder()
        .setCode(exception.code())
        .setReason(exception.reason())
        .setMessage(exception.getMessage())
        .build();
  }

  static TactusException exception(Failure failure) {
    return new TactusException(failure.getCode(), failure.getReason(), failure.getMessage());
  }
}
