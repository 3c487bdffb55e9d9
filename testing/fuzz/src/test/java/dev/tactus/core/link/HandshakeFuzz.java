package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.tactus.core.packet.Greeting;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import dev.tactus.fuzz.Allocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

class HandshakeFuzz {
  private static final Signer SECRET = new Signer("the secret of this cluster");
  private static final ByteString OURS =
      ByteString.copyFromUtf8("o".repeat(Handshake.CHALLENGE_BYTES));
  private static final ByteString THEIRS =
      ByteString.copyFromUtf8("t".repeat(Handshake.CHALLENGE_BYTES));
  private static final ByteString DIALLERS_PROOF = SECRET.sign("dialler", THEIRS.concat(OURS));
  private static final ByteString LISTENERS_PROOF = SECRET.sign("listener", OURS.concat(THEIRS));
  private static final String ADMITTED = "admitted";

  static Stream<byte[]> seeds() {
    return Stream.of(
        handshake(DIALLERS_PROOF),
        handshake(LISTENERS_PROOF),
        MemoryChannel.streamOf(packet("refusal", ByteString.copyFromUtf8("no"))));
  }

  private static byte[] handshake(ByteString proof) {
    return MemoryChannel.streamOf(
        packet(
            "greeting",
            Greeting.newBuilder()
                .setVersion(Handshake.VERSION)
                .setChallenge(THEIRS)
                .build()
                .toByteString()),
        packet("proof", proof),
        packet("status", Status.newBuilder().setId(2).addRoles("game").build().toByteString()));
  }

  private static Packet packet(String method, ByteString body) {
    return Packet.newBuilder().setMethod(method).setBody(body).build();
  }

  @Test
  void theSeedsReachAdmission() {
    assertThat(outcomesOf(handshake(DIALLERS_PROOF), false)).containsExactly(ADMITTED);
    assertThat(outcomesOf(handshake(LISTENERS_PROOF), true)).containsExactly(ADMITTED);
  }

  @MethodSource("seeds")
  @FuzzTest
  void itEndsOnceAndAdmitsNobodyWithoutTheProof(byte[] stream) {
    for (boolean isDialler : List.of(true, false)) {
      List<String> outcomes = Allocation.bounded(stream, () -> outcomesOf(stream, isDialler));
      assertThat(outcomes).hasSize(1);
      if (outcomes.contains(ADMITTED)) {
        assertThat(stream)
            .containsSequence((isDialler ? LISTENERS_PROOF : DIALLERS_PROOF).toByteArray());
      }
    }
  }

  private static List<String> outcomesOf(byte[] stream, boolean isDialler) {
    List<String> outcomes = new ArrayList<>();
    Handshake.Host host =
        new Handshake.Host() {
          @Override
          public Status status() {
            return Status.newBuilder().setId(1).build();
          }

          @Override
          public Optional<Handshake.Objection> admit(
              Status other, NodeChannel channel, Runnable greet) {
            outcomes.add(ADMITTED);
            greet.run();
            return Optional.empty();
          }

          @Override
          public void onFailure(String cause, Handshake.Failure failure) {
            outcomes.add(failure + ": " + cause);
          }
        };
    MemoryChannel.run(stream, channel -> new Handshake(channel, isDialler, SECRET, OURS, host));
    return outcomes;
  }
}
