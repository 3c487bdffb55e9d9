package dev.tactus.core.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.net.PackFraming;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.timer.Durations;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads records into scripts, up to the run's duration and a memory budget. */
public final class ScriptReader {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
  private static final int PACK_BYTES = PackFraming.forClient(0).maxBodyBytes();

  private final long reachNanos;
  private long bytesLeft;

  /** {@code reach} is the match time that the run covers; all records share the budget. */
  public ScriptReader(Duration reach, long budgetBytes) {
    this.reachNanos = Durations.nanos(reach);
    this.bytesLeft = budgetBytes;
  }

  public boolean isFull() {
    return bytesLeft < 0;
  }

  /** The script ends at any damage. {@code warnings} is told of everything that is left out. */
  public Script read(Frames frames, boolean isForeign, Consumer<String> warnings)
      throws IOException {
    Draft draft = new Draft();
    try {
      if (isForeign) {
        draft.readForeign(frames, warnings);
      } else {
        draft.read(new MatchRecord(frames));
      }
    } catch (DamagedRecordException damage) {
      warnings.accept(damage.getMessage() + "; only what comes before it is sent");
    }
    if (isFull()) {
      warnings.accept(
          "the memory for messages is full, so only those before byte "
              + frames.position()
              + " are sent");
    }
    return new Script(
        draft.opening, draft.actions, Math.max(SECOND, draft.now + (isForeign ? SECOND : 0)));
  }

  private final class Draft {
    private final List<BotAction> actions = new ArrayList<>();
    private final Map<String, Integer> parts = new HashMap<>();
    private final Map<String, ByteString> reserved = new HashMap<>();
    private final Set<String> seated = new HashSet<>();
    private @Nullable Opening opening;
    private long origin;
    private long now;

    /** Time counts from the first action, and never goes back. Returns whether to keep reading. */
    private boolean advanceTo(long nanos) {
      if (actions.isEmpty()) {
        origin = nanos;
      }
      now = Math.max(now, nanos - origin);
      return now <= reachNanos && !isFull();
    }

    private void add(BotAction action) {
      bytesLeft -= action.weight();
      if (!isFull()) {
        actions.add(action);
      }
    }

    void readForeign(Frames frames, Consumer<String> warnings) throws IOException {
      boolean warned = false;
      for (Frame frame = frames.next();
          frame != null && advanceTo(Integer.toUnsignedLong(frame.seconds()) * SECOND);
          frame = frames.next()) {
        if (!frame.data().isEmpty() && frame.data().size() <= PACK_BYTES) {
          add(new BotAction(now, 0, BotAction.Act.WRITE, frame.data()));
        } else if (!warned) {
          warned = true;
          warnings.accept(
              "frames with no data, or with 4 MiB or more, are left out: pack can't carry them");
        }
      }
    }

    void read(MatchRecord record) throws IOException {
      opening = record.opening();
      for (MatchRecord.Entry entry = record.next(); entry != null; entry = record.next()) {
        if (entry.cmd() == MatchRecord.STEP) {
          Step step = record.step(entry);
          if (!advanceTo(record.nanosOf(step))) {
            return;
          }
          step.getInputsList().forEach(input -> take(input, step));
        } else if (entry.cmd() == MatchRecord.SNAPSHOT && actions.isEmpty()) {
          // A later part of a match begins with its players in their seats.
          Snapshot snapshot = entry.snapshot();
          advanceTo(snapshot.getNanos());
          snapshot.getSeatsList().forEach(seat -> join(seat.getPlayer(), seat.getData()));
        }
      }
    }

    private void take(Input input, Step step) {
      String player = input.getPlayer();
      switch (input.getWhatCase()) {
        case RESERVE -> reserved.put(player, input.getReserve());
        case JOIN -> {
          // A join that the room refused is an input too.
          if (step.getSeatedList().contains(player)) {
            join(player, requireNonNullElse(reserved.remove(player), input.getJoin().getSeat()));
          }
        }
        case LEAVE -> {
          if (seated.remove(player)) {
            add(new BotAction(now, partOf(player), BotAction.Act.LEAVE, ByteString.EMPTY));
          }
        }
        case SAY -> {
          if (seated.contains(player)) {
            Input.Say say = input.getSay();
            BotAction.Act act =
                say.getIsProtobuf() ? BotAction.Act.SAY_PROTOBUF : BotAction.Act.SAY_JSON;
            add(
                new BotAction(
                    now, partOf(player), act, say.getAction(), say.getKey(), say.getData()));
          }
        }
        case NUMBERED -> {
          if (seated.contains(player)) {
            Input.Numbered numbered = input.getNumbered();
            BotAction.Act act =
                numbered.getIsProtobuf() ? BotAction.Act.INPUT_PROTOBUF : BotAction.Act.INPUT_JSON;
            add(new BotAction(now, partOf(player), act, numbered.getData()));
          }
        }
        default -> {}
      }
    }

    private void join(String player, ByteString seat) {
      seated.add(player);
      add(new BotAction(now, partOf(player), BotAction.Act.JOIN, seat));
    }

    private int partOf(String player) {
      parts.putIfAbsent(player, parts.size());
      return requireNonNull(parts.get(player));
    }
  }
}
