package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.core.packet.Fault;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Simulation;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NodeLinkTest {
  static Stream<Packet.Builder> unreadableAnswers() {
    return Stream.of(
        Packet.newBuilder().setBody(ByteString.copyFromUtf8("no message")),
        Packet.newBuilder().setFault(Fault.newBuilder().setCode(200)));
  }

  @ParameterizedTest
  @MethodSource("unreadableAnswers")
  void anAnswerThatCannotBeReadFailsItsQuestionAndTheLink(Packet.Builder packet) {
    NodeLink link = withTwoCallsAtMost();
    CompletableFuture<Status> answer = new CompletableFuture<>();
    link.ask(RpcMethod.of("status", Boolean.class, Status.class), true, answer, Long.MAX_VALUE);

    assertThatThrownBy(() -> link.onFrame(packet.setId(1).build().toByteString()))
        .isInstanceOfAny(IOException.class, IllegalArgumentException.class);
    assertThatThrownBy(() -> answer.getNow(null))
        .hasRootCauseMessage(Failures.nodeLost().getMessage());
  }

  @Test
  void aCallPastThoseOpenIsRefusedUntilOneIsAnswered() throws IOException {
    NodeLink link = withTwoCallsAtMost();
    RpcMethod<Boolean, Status> method = RpcMethod.of("status", Boolean.class, Status.class);
    Runnable ask = () -> link.ask(method, true, new CompletableFuture<>(), Long.MAX_VALUE);
    ask.run();
    ask.run();

    assertThatThrownBy(ask::run).extracting("code", "reason").containsExactly(503, "overloaded");
    link.onFrame(Packet.newBuilder().setId(1).build().toByteString());
    ask.run();
    assertThatThrownBy(ask::run).hasMessageContaining("overloaded");
  }

  @Test
  void tooLargeAMessageIsNotSent() {
    ByteString mebibyte = ByteString.copyFrom(new byte[1 << 20]);
    Packet large =
        Packet.newBuilder().setBody(ByteString.copyFrom(Collections.nCopies(96, mebibyte))).build();
    RpcMethod<Packet, Status> method = RpcMethod.of("large", Packet.class, Status.class);

    assertThatThrownBy(
            () ->
                withTwoCallsAtMost().ask(method, large, new CompletableFuture<>(), Long.MAX_VALUE))
        .hasMessageContaining("at most 96 MiB");
  }

  private static NodeLink withTwoCallsAtMost() {

    return new NodeLink(
        Status.getDefaultInstance(),
        new TcpChannel(new EmbeddedChannel(), () -> ByteString.EMPTY),
        LoneMesh.on(new Simulation()),
        lost -> {},
        2);
  }
}
