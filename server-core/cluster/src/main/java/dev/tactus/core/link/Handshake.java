package dev.tactus.core.link;

import com.google.protobuf.ByteString;
import dev.tactus.core.packet.Greeting;
import dev.tactus.core.packet.Packet;
import dev.tactus.core.packet.Status;
import java.io.IOException;
import java.util.Optional;

/**
 * A channel's first phase. The dialler speaks first and the listener answers, three times: a
 * greeting with a challenge, a proof of the secret, and the node's status. Either may refuse
 * instead. A proof covers both challenges and the channel's binding. The listener gives its own
 * only after the dialler's, so a stranger who connects gets nothing to test guesses against.
 */
final class Handshake implements NodeChannel.Listener {
  /**
   * Nodes link only if this is equal, so it rises with any change that an older node can't ignore.
   */
  static final int VERSION = 2;

  static final int CHALLENGE_BYTES = 32;
  private static final String GREETING = "greeting";
  private static final String PROOF = "proof";
  private static final String STATUS = "status";
  private static final String REFUSAL = "refusal";
  private static final String DEFERRAL = "deferral";

  /** How a handshake has failed. */
  enum Failure {
    /** The connection has ended. */
    BROKEN,
    /** One side has refused the other, which hadn't proved the secret. */
    STRANGER,
    /** Both know the secret, and one has refused the other for what may pass. */
    DEFERRED,
    /** Both know the secret, and a running node has the server id of one of them. */
    RIVAL
  }

  /** Why a node is refused, and whether trying again is of no use. */
  record Objection(String why, boolean isFinal) {}

  /** What a handshake needs of this node, and tells it. */
  interface Host {
    Status status();

    /**
     * Decides on a node that has proved itself, and takes the channel or closes it.
     *
     * @param greet answers the other node, unless it is refused
     */
    Optional<Objection> admit(Status other, NodeChannel channel, Runnable greet);

    void onFailure(String cause, Failure failure);
  }

  private final NodeChannel channel;
  private final boolean isDialler;
  private final Signer secret;
  private final ByteString ownChallenge;
  private final Host host;
  private ByteString signed = ByteString.EMPTY;
  private String awaited = GREETING;
  private boolean isOver;

  Handshake(
      NodeChannel channel, boolean isDialler, Signer secret, ByteString challenge, Host host) {
    this.channel = channel;
    this.isDialler = isDialler;
    this.secret = secret;
    this.ownChallenge = challenge;
    this.host = host;
    if (isDialler) {
      greet();
    }
  }

  @Override
  public void onFrame(ByteString frame) throws IOException {
    if (isOver) {
      return;
    }
    Packet packet = Packet.parseFrom(frame);
    if (packet.getMethod().equals(REFUSAL) || packet.getMethod().equals(DEFERRAL)) {
      end(
          "it refuses this node: " + packet.getBody().toStringUtf8(),
          packet.getMethod().equals(REFUSAL));
    } else if (!packet.getMethod().equals(awaited)) {
      refuse("a " + awaited + " must come next");
    } else if (awaited.equals(GREETING)) {
      onGreeting(Greeting.parseFrom(packet.getBody()));
    } else if (awaited.equals(PROOF)) {
      onProof(packet.getBody());
    } else {
      onStatus(Status.parseFrom(packet.getBody()));
    }
  }

  private void onGreeting(Greeting greeting) throws IOException {
    ByteString challenge = greeting.getChallenge();
    if (greeting.getVersion() != VERSION || challenge.size() != CHALLENGE_BYTES) {
      refuse(
          "the link versions %d and %d are incompatible".formatted(VERSION, greeting.getVersion()));
      return;
    }
    ByteString challenges =
        isDialler ? ownChallenge.concat(challenge) : challenge.concat(ownChallenge);
    signed = challenges.concat(channel.binding());
    awaited = PROOF;
    if (isDialler) {
      prove();
    } else {
      greet();
    }
  }

  private void onProof(ByteString proof) {
    if (!secret.hasSigned(purposeOf(!isDialler), signed, proof)) {
      refuse(
          "the cluster.secret of the two nodes is not the same, or something between them decrypts the link");
      return;
    }
    channel.trust();
    awaited = STATUS;
    if (isDialler) {
      introduce();
    } else {
      prove();
    }
  }

  private void onStatus(Status other) {
    isOver = true;
    host.admit(other, channel, isDialler ? () -> {} : this::introduce).ifPresent(this::refuse);
  }

  private void greet() {
    send(
        GREETING,
        Greeting.newBuilder()
            .setVersion(VERSION)
            .setChallenge(ownChallenge)
            .build()
            .toByteString());
  }

  private void prove() {
    send(PROOF, secret.sign(purposeOf(isDialler), signed));
  }

  /** Each side's proof is its own, so that neither can be played back as the other's. */
  private static String purposeOf(boolean dialer) {
    return dialer ? "dialler" : "listener";
  }

  private void introduce() {
    send(STATUS, host.status().toByteString());
  }

  private void refuse(String why) {
    refuse(new Objection(why, true));
  }

  private void refuse(Objection objection) {
    send(objection.isFinal() ? REFUSAL : DEFERRAL, ByteString.copyFromUtf8(objection.why()));
    end("this node refuses it: " + objection.why(), objection.isFinal());
  }

  private void end(String why, boolean isFinal) {
    isOver = true;
    channel.close();
    Failure ofMember = isFinal ? Failure.RIVAL : Failure.DEFERRED;
    host.onFailure(why, awaited.equals(STATUS) ? ofMember : Failure.STRANGER);
  }

  private void send(String method, ByteString body) {
    channel.send(Packet.newBuilder().setMethod(method).setBody(body).build());
  }

  @Override
  public void onClosed(String cause) {
    if (!isOver) {
      host.onFailure(
          cause.isEmpty() ? "it closed the connection, or never answered" : cause, Failure.BROKEN);
    }
  }
}
