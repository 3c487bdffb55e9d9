package dev.tactus.core.net;

import static dev.tactus.core.net.ResponseWriter.CHUNK_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConnectionGuardTest {
  private static final int BYTE_BUDGET = SmallLimits.FRAME_BYTES + (64 << 10);

  private final SlowSocket socket = new SlowSocket();
  private final ConnectionGuard guard = socket.guard();

  private void receive(int bytes) {
    socket.writeInbound(Unpooled.wrappedBuffer(new byte[bytes]));
  }

  private void makeErrors(int count) {
    for (int i = 0; i < count; i++) {
      guard.budget.onError();
    }
  }

  @Test
  void aStrangerHasHalfAMinuteWhateverItSends() {
    socket.pass(29);
    receive(1);
    assertThat(guard.isCut()).isFalse();

    socket.pass(1);
    assertThat(guard.isCut()).isTrue();
  }

  @Test
  void aStrangerHasTheBytesOfOneMessageAndSomeToSpare() {
    receive(BYTE_BUDGET);
    assertThat(guard.isCut()).isFalse();

    receive(1);
    assertThat(guard.isCut()).isTrue();
  }

  @Test
  void aClientOfPublicRoutesNeverRunsOut() {
    for (int i = 0; i < 100; i++) {
      guard.budget.onAccepted();
      receive(BYTE_BUDGET);
      makeErrors(1);
      socket.pass(10);
    }

    assertThat(guard.isCut()).isFalse();
  }

  @Test
  void requestsThatAnotherNodeRefusesRenewNothing() {
    guard.budget.onAccepted();
    guard.budget.onLoginRequired();
    socket.pass(30);

    assertThat(guard.isCut()).isTrue();
  }

  @Test
  void aLoginEndsTheBudget() {
    guard.budget.onLogin();
    receive(2 * BYTE_BUDGET);
    makeErrors(100);
    socket.pass(100);

    assertThat(guard.isCut()).isFalse();
  }

  @Test
  void aConnectionThatIsCutOffIsKeptUnreadAndThenCountsAWhileLonger() {
    AtomicBoolean released = new AtomicBoolean();
    guard.whenReleased(() -> released.set(true));
    makeErrors(LoginBudget.ERRORS);
    socket.pass(4);
    assertThat(socket.isOutputShutdown()).isTrue();
    assertThat(socket.config().isAutoRead()).isFalse();
    assertThat(socket.isOpen()).isTrue();

    socket.pass(1);
    assertThat(socket.isOpen()).isFalse();
    assertThat(released).isFalse();

    socket.pass(5);
    assertThat(released).isTrue();
  }

  @Test
  void aStrangersLongInputIsReadAtASharedPace() {
    guard.shared.strangersBytes.defer(socket, SharedLimits.STRANGERS_BYTES_PER_SECOND, () -> {});
    receive(16 << 10);
    assertThat(socket.config().isAutoRead()).isTrue();

    receive(1);
    guard.setReading(true);
    assertThat(socket.config().isAutoRead()).isFalse();

    socket.pass(1);
    assertThat(socket.config().isAutoRead()).isTrue();
  }

  @Test
  void refusalsPastAPlayersTenAreAnsweredAtASharedPace() {
    AtomicInteger resumed = new AtomicInteger();
    guard.budget.onLogin();
    long paused =
        IntStream.range(0, 10 + 3 * SharedLimits.REFUSALS_PER_SECOND)
            .filter(refusal -> guard.pauseAfterRefusal(resumed::incrementAndGet))
            .count();
    socket.pass(1);

    assertThat(paused).isEqualTo(3 * SharedLimits.REFUSALS_PER_SECOND - 1);
    assertThat(resumed).hasValue(SharedLimits.REFUSALS_PER_SECOND);
  }

  private ByteBuf download(int chunks) {
    ByteBuf body = Unpooled.wrappedBuffer(new byte[chunks * CHUNK_BYTES]);
    guard.budget.onAccepted();
    socket.pipeline().addLast(new HttpResponseEncoder());
    ResponseWriter.write(
        guard,
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK),
        body,
        Duration.ofSeconds(60));
    return body;
  }

  /** The rate is 16 chunks a second here, and the first two are not held back. */
  @Test
  void downloadsKeepToTheirRate() {
    ByteBuf body = download(100);
    socket.take(Integer.MAX_VALUE);
    for (int millis = 0; millis < 2010; millis++) {
      socket.advanceTimeBy(1, TimeUnit.MILLISECONDS);
      socket.runPendingTasks();
    }

    assertThat(body.readerIndex() / CHUNK_BYTES).isEqualTo(2 + 32);
  }

  @Test
  void aDownloadLastsAsLongAsItMakesProgress() {
    download(100);
    socket.take(100);
    for (int i = 0; i < 50; i++) {
      socket.pass(59);
      socket.take(CHUNK_BYTES);
      assertThat(guard.unsentBytes()).isBetween(1L, 2L * CHUNK_BYTES);
    }

    socket.pass(60);
    assertThat(socket.isOpen()).isFalse();
  }

  @Test
  void aClientMayPollForARouteThatIsYetToComeButNotFloodIt() {
    for (int poll = 0; poll < 200; poll++) {
      guard.budget.onNoRoute(Duration.ofMillis(100).multipliedBy(poll).toNanos());
    }
    assertThat(guard.isCut()).isFalse();
    for (int poll = 0; poll < 120; poll++) {
      guard.budget.onNoRoute(Duration.ofSeconds(20).toNanos());
    }
    assertThat(guard.isCut()).isTrue();
  }
}
