package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.packet.Fault;
import dev.tactus.core.packet.Mail;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.value.Entropy;
import dev.tactus.core.value.Values;
import dev.tactus.fuzz.Allocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Feeds any bytes to an established link that has two open questions and one reliable message. */
class LinkFuzz {
  private record Advert(String name, long handle, List<Integer> nodes) {}

  private static final RpcMethod<Mail, Value> CALL = RpcMethod.of("call", Mail.class, Value.class);
  private static final RpcMethod<Advert, Long> ADVERTISE =
      RpcMethod.of("advertise", Advert.class, Long.class);
  private static final Status OTHER = Status.newBuilder().setId(2).build();
  private static final RpcMethod<Mail, Boolean> NOTIFY = RpcMethod.reliable("notify", Mail.class);
  private static final Conf CONF =
      new ConfReader(Path.of(""), Map.of()).parse("", "fuzz", List.of());
  private static final Values VALUES = new Values();

  /** A mesh remembers sequence numbers, so each input gets its own. */
  private static Mesh newMesh(List<String> heard) {
    Simulation clock = new Simulation();
    Mesh mesh = new Mesh(CONF, clock, new LocalStatus(CONF, new Entropy(new Random(0))), clock);
    mesh.on(NOTIFY, (from, mail) -> heard.add(mail.getMethod()));
    mesh.serve(ADVERTISE, (from, advert, answer) -> answer.complete(advert.handle()));
    mesh.serve(
        CALL,
        (from, mail, answer) -> {
          JsonNode data =
              VALUES.dataType(JsonNode.class).read(WireValues.payloadOf(mail.getData()));
          answer.complete(WireValues.of(VALUES.copy(data)));
        });
    return mesh;
  }

  static Stream<byte[]> seeds() {
    Value value =
        Value.newBuilder()
            .setJson(ByteString.copyFromUtf8("{\"a\":[\"AA==\"]}"))
            .addBytesAt("/a/0")
            .build();
    Fault fault = Fault.newBuilder().setCode(503).setReason("overloaded").build();
    return Stream.of(
        MemoryChannel.streamOf(
            packet("", 1, value.toByteString()), packet("", 2, ByteString.copyFromUtf8("7"))),
        MemoryChannel.streamOf(
            Packet.newBuilder().setId(1).setFault(fault).build(),
            packet("unknown", 3, ByteString.EMPTY)),
        MemoryChannel.streamOf(
            packet("call", 1, Mail.newBuilder().setData(value).build().toByteString())),
        MemoryChannel.streamOf(
            packet(
                "advertise",
                1,
                ByteString.copyFromUtf8("{\"name\":\"a\",\"handle\":1,\"nodes\":[2]}"))),
        reliableMessagesWithARepeat());
  }

  private static byte[] reliableMessagesWithARepeat() {
    return MemoryChannel.streamOf(
        Packet.newBuilder().setMethod(ReliableStream.START).setSequence(4).build(),
        notice(5, "first"),
        notice(5, "first"),
        notice(6, "second"),
        Packet.newBuilder().setMethod(ReliableStream.ACK).setSequence(1).build());
  }

  private static Packet notice(long sequence, String text) {
    return NOTIFY.packetOf(Mail.newBuilder().setMethod(text).build()).setSequence(sequence).build();
  }

  @Test
  void theSeedsReachTheReliableStream() {
    List<String> heard = new ArrayList<>();
    converse(reliableMessagesWithARepeat(), heard);
    assertThat(heard).containsExactly("first", "second");
  }

  private static Packet packet(String method, long id, ByteString body) {
    return Packet.newBuilder().setMethod(method).setId(id).setBody(body).build();
  }

  @MethodSource("seeds")
  @FuzzTest
  void noQuestionOutlivesItsLink(byte[] stream) throws IOException {
    ByteBuffer sent =
        ByteBuffer.wrap(Allocation.bounded(stream, () -> converse(stream, new ArrayList<>())));
    while (sent.hasRemaining()) {
      Packet packet = Packet.parseFrom(ByteString.copyFrom(sent, sent.getInt()));
      if (!Set.of(ReliableStream.START, ReliableStream.ACK, NOTIFY.name())
          .contains(packet.getMethod())) {
        assertThat(packet.getId()).as("only a question is answered").isNotZero();
      }
    }
  }

  private static byte[] converse(byte[] stream, List<String> heard) {
    Mesh mesh = newMesh(heard);
    CompletableFuture<Value> reply = new CompletableFuture<>();
    CompletableFuture<Long> handle = new CompletableFuture<>();
    List<NodeLink> lost = new ArrayList<>();
    byte[] sent =
        MemoryChannel.run(
            stream,
            channel -> {
              channel.trust();
              NodeLink link =
                  new NodeLink(OTHER, channel, mesh, lost::add, NodeLink.MAX_OPEN_QUESTIONS);
              mesh.streamTo(OTHER.getId()).attach(channel, false);
              mesh.tell(OTHER.getId(), NOTIFY, Mail.getDefaultInstance());
              link.ask(CALL, Mail.getDefaultInstance(), reply, Long.MAX_VALUE);
              link.ask(ADVERTISE, new Advert("a", 1, List.of()), handle, Long.MAX_VALUE);
              return link;
            });
    assertThat(lost).hasSize(1);
    assertThat(reply).isDone();
    assertThat(handle).isDone();
    return sent;
  }
}
