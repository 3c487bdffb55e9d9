package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Value;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.packet.Fault;
import dev.tactus.core.packet.Mail;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.core.timer.SystemScheduler;
import dev.tactus.core.value.Values;
import dev.tactus.fuzz.Allocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** What a node that has been admitted may say, to one that has asked it two questions. */
class LinkFuzz {
  private record Advert(String name, long handle, List<Integer> nodes) {}

  private static final RpcMethod<Mail, Value> CALL = RpcMethod.of("call", Mail.class, Value.class);
  private static final RpcMethod<Advert, Long> ADVERTISE =
      RpcMethod.of("advertise", Advert.class, Long.class);
  private static final Status OTHER = Status.newBuilder().setId(2).build();
  private static final Mesh MESH = newMesh();

  private static Mesh newMesh() {
    Values values = new Values();
    Mesh mesh =
        new Mesh(
            new ConfReader(Path.of(""), Map.of()).parse("", "fuzz", List.of()),
            new SystemScheduler(),
            Status::getDefaultInstance);
    mesh.serve(ADVERTISE, (from, advert, answer) -> answer.complete(advert.handle()));
    mesh.serve(
        CALL,
        (from, mail, answer) -> {
          JsonNode data =
              values.dataType(JsonNode.class).read(WireValues.payloadOf(mail.getData()));
          answer.complete(WireValues.of(values.copy(data)));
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
        MemoryTrunk.streamOf(
            packet("", 1, value.toByteString()), packet("", 2, ByteString.copyFromUtf8("7"))),
        MemoryTrunk.streamOf(
            Packet.newBuilder().setId(1).setFault(fault).build(),
            packet("unknown", 3, ByteString.EMPTY)),
        MemoryTrunk.streamOf(
            packet("call", 1, Mail.newBuilder().setData(value).build().toByteString())),
        MemoryTrunk.streamOf(
            packet(
                "advertise",
                1,
                ByteString.copyFromUtf8("{\"name\":\"a\",\"handle\":1,\"nodes\":[2]}"))));
  }

  private static Packet packet(String verb, long id, ByteString body) {
    return Packet.newBuilder().setVerb(verb).setId(id).setBody(body).build();
  }

  @MethodSource("seeds")
  @FuzzTest
  void noQuestionOutlivesItsLink(byte[] stream) throws IOException {
    ByteBuffer sent = ByteBuffer.wrap(Allocation.bounded(stream, () -> converse(stream)));
    while (sent.hasRemaining()) {
      Packet packet = Packet.parseFrom(ByteString.copyFrom(sent, sent.getInt()));
      assertThat(packet.getId()).as("only a question is answered").isNotZero();
    }
  }

  private static byte[] converse(byte[] stream) {
    CompletableFuture<Value> reply = new CompletableFuture<>();
    CompletableFuture<Long> handle = new CompletableFuture<>();
    List<NodeLink> lost = new ArrayList<>();
    byte[] sent =
        MemoryTrunk.run(
            stream,
            trunk -> {
              trunk.trust();
              NodeLink neighbour = new NodeLink(OTHER, trunk, MESH, lost::add);
              neighbour.ask(CALL, Mail.getDefaultInstance(), reply, Long.MAX_VALUE);
              neighbour.ask(ADVERTISE, new Advert("a", 1, List.of()), handle, Long.MAX_VALUE);
              return neighbour;
            });
    assertThat(lost).hasSize(1);
    assertThat(reply).isDone();
    assertThat(handle).isDone();
    return sent;
  }
}
