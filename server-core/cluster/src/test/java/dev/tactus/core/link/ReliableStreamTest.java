package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.service.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReliableStreamTest {
  private final Simulation clock = new Simulation();
  private final ReliableStream sender = new ReliableStream(clock);
  private final ReliableStream receiver = new ReliableStream(clock);
  private final List<Integer> received = new ArrayList<>();
  private boolean hasGap;

  private void send(int bytes) {
    sender.send(
        Packet.newBuilder()
            .setMethod("push")
            .setBody(ByteString.copyFrom(new byte[bytes]))
            .build());
  }

  private void link() {
    sender.attach(new ToReceiver(), false);
  }

  @Test
  void eachMessageArrivesOnceOverALinkThatBreaks() {
    link();
    send(1);
    sender.detach();
    send(2);

    link();

    assertThat(received).containsExactly(1, 2);
    assertThat(hasGap).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"31, false", "32, true"})
  void pastItsBytesTheOldestAreDroppedAndTheGapIsSeen(int mebibytes, boolean isGap) {
    IntStream.range(0, mebibytes).forEach(each -> send(1 << 20));

    link();

    assertThat(received).hasSize(31);
    assertThat(hasGap).isEqualTo(isGap);
  }

  @ParameterizedTest
  @CsvSource({"600, false", "601, true"})
  void aMessageIsKeptForTenMinutes(int seconds, boolean isGap) {
    send(1);
    clock.advance(Duration.ofSeconds(seconds));
    sender.maintain();

    link();

    assertThat(received).hasSize(isGap ? 0 : 1);
    assertThat(hasGap).isEqualTo(isGap);
  }

  private final class ToReceiver implements NodeChannel {
    @Override
    public void send(Packet packet) {
      if (packet.getMethod().equals(ReliableStream.START)) {
        hasGap |= receiver.onStart(packet.getSequence());
      } else if (receiver.onMessage(packet)) {
        received.add(packet.getBody().size());
      }
    }

    @Override
    public ByteString binding() {
      return ByteString.EMPTY;
    }

    @Override
    public void trust() {}

    @Override
    public void accept(Listener successor) {}

    @Override
    public String remoteAddress() {
      return "";
    }

    @Override
    public boolean isCongested() {
      return false;
    }

    @Override
    public void close() {}

    @Override
    public void abort(String why) {}
  }
}
