package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.recording.ClosingFrames;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A finished record doesn't verify once it has lost frames, wherever they were. */
class MissingFramesTest extends AdminFixture {
  private static final int NOTE = 5;

  @ParameterizedTest
  @ValueSource(ints = {0, 10})
  void noPartOfAMatchVerifiesWithoutOneOfItsFrames(int hertz) throws IOException {
    play(hertz);
    assertThat(node.records()).hasSize(2);

    for (Path file : node.records()) {
      List<Frame> whole = framesOf(file);
      assertThat(verifies(file, whole)).isTrue();
      for (int from = 0; from < whole.size(); from++) {
        for (int to = from + 1; to <= whole.size(); to++) {
          List<Frame> rest = new ArrayList<>(whole);
          rest.subList(from, to).clear();

          assertThat(verifies(file, rest)).as("%s without %d to %d", file, from, to).isFalse();
        }
      }
    }
  }

  @Test
  void aRecordThatDoesNotStateItsLengthIsCheckedByItsSteps() throws IOException {
    play(0);
    for (Path file : node.records()) {
      List<Frame> frames = framesOf(file);
      Closing closing = Closing.parseFrom(frames.remove(frames.size() - 1).data());
      frames.add(ClosingFrames.frameOf(closing.toBuilder().clearBytesBefore().build()));
      assertThat(verifies(file, frames)).isTrue();

      for (int lost = 0; lost < frames.size(); lost++) {
        List<Frame> rest = new ArrayList<>(frames);
        // A snapshot among the steps only spares a recovery some of them.
        boolean isSpare = rest.remove(lost).cmd() == Frame.SNAPSHOT && lost > 1;
        assertThat(verifies(file, rest)).as("%s without %d", file, lost).isEqualTo(isSpare);
      }
    }
  }

  /** Plays a match whose record rolls over once, at a reload. */
  private void play(int hertz) {
    more = room -> room.on(NOTE, Void.class, (player, none) -> room.record(7, new byte[3]));
    RoomType kind = counter(seconds(1)).tickHertz(hertz).followsReloads();
    serviceSetUp = serviceSetUp.andThen(main -> platform = main.plugin().platform());
    start(kind);
    TestRoom room = login("ann").create("game", null, null);
    room.request(NOTE, null);
    node.advance(seconds(2));
    room.request(ADD, 1);
    room.request(ADD, 2);
    node.advance(ms(500));
    ServiceProvider services = plugin -> List.of(atBoot("main", serviceSetUp));
    node.reload("game", (RoomProvider) plugin -> List.of(kind), services);
    node.advance(seconds(2));
    room.request(ADD, 3);
    room.request(NOTE, null);
    room.request(FINISH, null);
    node.advance(seconds(1));
  }

  private boolean verifies(Path file, List<Frame> frames) throws IOException {
    write(file, frames);
    return done(control().records().verify(file.getFileName().toString())).same();
  }

  private static void write(Path file, List<Frame> frames) throws IOException {
    Files.write(
        file, ByteString.copyFrom(frames.stream().map(Frame::bytes).toList()).toByteArray());
  }
}
