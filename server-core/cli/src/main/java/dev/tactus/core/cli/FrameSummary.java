package dev.tactus.core.cli;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.spi.record.Frame;
import java.time.Instant;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** What a frame holds, in a few words. The result is not yet safe for a terminal. */
final class FrameSummary {
  private static final int TEXT_BYTES = 200;
  private static final int HEX_BYTES = 24;
  private static final int INPUTS = 10;

  private FrameSummary() {}

  /** For a frame of a record that Tactus wrote. */
  static String ofOwn(Frame frame) {
    try {
      return switch (frame.cmd()) {
        case Frame.START -> of(Opening.parseFrom(frame.data()));
        case MatchRecord.STEP -> of(Step.parseFrom(frame.data()));
        case MatchRecord.SNAPSHOT ->
            "snapshot at tick " + Snapshot.parseFrom(frame.data()).getTick();
        case Frame.END -> of(Closing.parseFrom(frame.data()));
        default -> of(frame.data());
      };
    } catch (InvalidProtocolBufferException garbled) {
      return "garbled: " + of(frame.data());
    }
  }

  /** The start of any data: as text if it reads as text, or else in hex. */
  static String of(ByteString data) {
    String text = data.substring(0, Math.min(data.size(), TEXT_BYTES)).toStringUtf8();
    if (data.isValidUtf8() && text.chars().allMatch(c -> c >= ' ' || c == '\n' || c == '\t')) {
      return text + (data.size() > TEXT_BYTES ? "..." : "");
    }
    byte[] start = data.substring(0, Math.min(data.size(), HEX_BYTES)).toByteArray();
    return HexFormat.ofDelimiter(" ").formatHex(start) + (data.size() > HEX_BYTES ? " ..." : "");
  }

  private static String of(Opening opening) {
    return "start of %s %s, %s%s %s"
        .formatted(
            opening.getKind(),
            Long.toUnsignedString(opening.getGameId()),
            Instant.ofEpochMilli(opening.getStartedMillis()),
            opening.getPart() == 0 ? "" : ", part " + (opening.getPart() + 1),
            opening.getOptions())
        .strip();
  }

  private static String of(Step step) {
    String inputs =
        step.getInputsList().stream()
            .limit(INPUTS)
            .map(FrameSummary::of)
            .collect(Collectors.joining("; "));
    return "tick " + step.getTick() + (inputs.isEmpty() ? "" : ": " + inputs);
  }

  private static String of(Closing closing) {
    return "end at tick %s (%s), players %s %s"
        .formatted(
            closing.getTick(), closing.getReason(), closing.getPlayersList(), closing.getOutcome())
        .strip();
  }

  private static String of(Input input) {
    String what =
        switch (input.getWhatCase()) {
          case SAY -> "says " + input.getSay().getAction() + " " + of(input.getSay().getData());
          case NUMBERED ->
              "input " + input.getNumbered().getNumber() + " " + of(input.getNumbered().getData());
          case JOIN -> "joins " + of(input.getJoin().getSeat());
          case LEAVE -> "leaves " + input.getLeave().getReason();
          case CONNECTED -> input.getConnected() ? "is back" : "drops";
          case ROUND_TRIP_MILLIS -> "has a round trip of " + input.getRoundTripMillis() + " ms";
          case RESERVE -> "is expected " + of(input.getReserve());
          case LETTER ->
              "letter " + input.getLetter().getName() + " " + of(input.getLetter().getData());
          case RESULT -> of(input.getResult());
          case CLOSE -> "close " + input.getClose();
          case RECOVERED -> "recovered";
          case WHAT_NOT_SET -> "unknown input";
        };
    return (input.getPlayer() + " " + what).strip();
  }

  private static String of(Input.Result result) {
    return "call "
        + result.getErrand()
        + (result.hasFailure()
            ? " fails with " + result.getFailure().getReason()
            : " returns " + of(result.getData()));
  }
}
