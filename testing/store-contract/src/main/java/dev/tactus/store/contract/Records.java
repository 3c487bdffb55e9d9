package dev.tactus.store.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** One match, its frames, and short ways to write and read it, for the tests of a journal. */
public final class Records {
  /** Negative, because ids are unsigned. */
  public static final long ID = -7;

  public static final String KEY = keyOf(ID);
  public static final Frame START = frame(Frame.START, "start");
  public static final Frame END = frame(Frame.END, "end");
  public static final Frame SNAPSHOT = frame(Frame.SNAPSHOT, "snapshot");
  public static final Frame A = frame(871, "a");
  public static final Frame B = new Frame(-2, -1, ByteString.copyFrom(new byte[] {0, -1, 13, 10}));
  public static final Frame C = frame(871, "");

  private Records() {}

  public static Frame frame(int cmd, String data) {
    return new Frame(cmd, 3, ByteString.copyFromUtf8(data));
  }

  public static String keyOf(long gameId) {
    return OwnerTable.MATCH + Long.toUnsignedString(gameId);
  }

  /** Waits for up to a minute. */
  public static <T> T done(CompletionStage<T> stage) {
    return Checks.done(stage);
  }

  public static void append(SharedJournal node, Frame... frames) {
    done(node.append(ID, List.of(frames), false));
  }

  /** Claims the match from whoever has it. */
  public static Owner takeOver(SharedJournal node, String name) {
    OwnerTable table = node.ownerTable();
    return done(table.claim(KEY, done(table.owner(KEY)).orElseThrow(), name, "")).orElseThrow();
  }

  public static List<Frame> all(Frames record) throws IOException {
    List<Frame> frames = new ArrayList<>();
    for (Frame frame = record.next(); frame != null; frame = record.next()) {
      frames.add(frame);
    }
    return frames;
  }

  public static void assertRefused(CompletionStage<Void> write, boolean isLoss) {
    assertThatThrownBy(() -> done(write))
        .cause()
        .isInstanceOfSatisfying(
            NotOwnerException.class, refusal -> assertThat(refusal.isLoss()).isEqualTo(isLoss));
  }
}
