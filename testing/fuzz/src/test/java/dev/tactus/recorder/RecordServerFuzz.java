package dev.tactus.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tactus.core.net.PackFraming;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import dev.tactus.spi.record.RecordProto.RecordPkg;
import dev.tactus.spi.record.RecordProto.RecordReq;
import dev.tactus.spi.record.Recorder;
import dev.tactus.spi.wire.Framer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.helpers.NOPLogger;

class RecordServerFuzz {
  private static final int FLAG = 0x169;
  private static final Settings.Server SETTINGS =
      new Settings.Server(true, "127.0.0.1", 0, FLAG, (1 << 22) - 1, 1, 2);

  @TempDir static Path home;

  static Stream<byte[]> seeds() throws IOException {
    RecordPkg.Builder frame =
        RecordPkg.newBuilder().setCmd(7).setFragmentData(ByteString.copyFromUtf8("move"));
    RecordReq write = RecordReq.newBuilder().setGameId(1).setPkg(frame).build();
    RecordReq finish = write.toBuilder().setRecordName("../final").setFinish(true).build();
    return Stream.of(
        streamOf(write, finish, finish), streamOf(write, write.toBuilder().setGameId(-1).build()));
  }

  private static byte[] streamOf(RecordReq... messages) throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    for (RecordReq message : messages) {
      PackFraming.forClient(FLAG).write(message.toByteArray(), new DataOutputStream(stream));
    }
    return stream.toByteArray();
  }

  @MethodSource("seeds")
  @FuzzTest
  void everyFrameEndsUpInAWholeRecordInTheFolder(byte[] stream) throws IOException {
    Path root = home.resolve("external");
    Setup setup = new Setup(home, true, Runnable::run, InstantSource.system());
    ExternalRecords records =
        new ExternalRecords(
            new RecordFolder(root, false, setup.clock()),
            SETTINGS.maxOpenFiles(),
            setup,
            NOPLogger.NOP_LOGGER);
    RecordServer server = new RecordServer(SETTINGS, records, setup.clock(), NOPLogger.NOP_LOGGER);
    try {
      server.take(new ByteArrayInputStream(stream), "writer");
    } catch (ProtocolException | EOFException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    } finally {
      server.close();
    }
    assertThat(removeRecords(root)).containsExactlyInAnyOrderElementsOf(framesIn(stream));
    assertThat(RecordFolder.list(home, name -> !name.equals("external"))).isEmpty();
  }

  private static List<Frame> removeRecords(Path root) throws IOException {
    List<Frame> kept = new ArrayList<>();
    for (Path file : RecordFolder.list(root, name -> true)) {
      try (Frames frames = new RecordFile(file)) {
        for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
          kept.add(frame);
        }
      }
      Files.delete(file);
    }
    return kept;
  }

  /** By the gate's framing, which shares no code with the record server's. */
  private static List<Frame> framesIn(byte[] stream) {
    Framer framer = PackFraming.forClient(FLAG);
    ByteBuffer input = ByteBuffer.wrap(stream);
    List<Frame> sent = new ArrayList<>();
    try {
      for (byte[] body = framer.read(input); body != null; body = framer.read(input)) {
        frameOf(body).ifPresent(sent::add);
      }
      return sent;
    } catch (ProtocolException closed) {
      return sent;
    }
  }

  private static Optional<Frame> frameOf(byte[] body) {
    try {
      return Optional.of(RecordReq.parseFrom(body))
          .filter(message -> message.hasGameId() && message.hasPkg())
          .map(RecordReq::getPkg)
          .map(pkg -> new Frame(pkg.getCmd(), pkg.getTimeOfffect(), pkg.getFragmentData()));
    } catch (InvalidProtocolBufferException skipped) {
      return Optional.empty();
    }
  }

  private record Setup(Path dataDir, boolean hasRecordRole, Executor blocking, InstantSource clock)
      implements Recorder.Setup {
    @Override
    public void after(Duration delay, Runnable work) {
      throw new AssertionError("only a folder that syncs has work for later");
    }

    @Override
    public OptionalLong gameIdOf(Frame first) {
      return OptionalLong.empty();
    }
  }
}
