package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.packet.Fault;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.timer.SystemScheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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
    try (SystemScheduler clock = new SystemScheduler()) {
      Conf conf = new ConfReader(Path.of(""), Map.of()).parse("", "test", List.of());
      Mesh mesh = new Mesh(conf, clock, Status::getDefaultInstance);
      NodeLink neighbour =
          new NodeLink(Status.getDefaultInstance(), IdleTrunk.create(), mesh, lost -> {});
      CompletableFuture<Status> answer = new CompletableFuture<>();
      neighbour.ask(
          RpcMethod.of("status", Boolean.class, Status.class), true, answer, Long.MAX_VALUE);

      assertThatThrownBy(() -> neighbour.onFrame(packet.setId(1).build().toByteString()))
          .isInstanceOfAny(IOException.class, IllegalArgumentException.class);
      assertThatThrownBy(() -> answer.getNow(null)).hasRootCauseMessage(Mesh.lost().getMessage());
    }
  }

  @Test
  void aCallPastThoseOpenIsRefusedUntilOneIsAnswered() throws IOException {
    NodeLink neighbour = withTwoCallsAtMost();
    RpcMethod<Boolean, Status> verb = RpcMethod.of("status", Boolean.class, Status.class);
    Runnable ask = () -> neighbour.ask(verb, true, new CompletableFuture<>(), Long.MAX_VALUE);
    ask.run();
    ask.run();

    assertThatThrownBy(ask::run).extracting("code", "reason").containsExactly(503, "overloaded");
    neighbour.onFrame(Packet.newBuilder().setId(1).build().toByteString());
    ask.run();
    assertThatThrownBy(ask::run).hasMessageContaining("overloaded");
  }

  @Test
  void tooLargeAMessageIsNotSent() {
    ByteString mebibyte = ByteString.copyFrom(new byte[1 << 20]);
    Packet large =
        Packet.newBuilder().setBody(ByteString.copyFrom(Collections.nCopies(96, mebibyte))).build();
    RpcMethod<Packet, Status> verb = RpcMethod.of("large", Packet.class, Status.class);

    assertThatThrownBy(() -> withTwoCallsAtMost().tell(verb, large))
        .hasMessageContaining("at most 96 MiB");
  }

  private static NodeLink withTwoCallsAtMost() {
    Conf conf = new ConfReader(Path.of(""), Map.of()).parse("", "test", List.of());
    Mesh mesh = new Mesh(conf, new Simulation(), Status::getDefaultInstance);
    return new NodeLink(Status.getDefaultInstance(), IdleTrunk.create(), mesh, lost -> {}, 2);
  }
}
