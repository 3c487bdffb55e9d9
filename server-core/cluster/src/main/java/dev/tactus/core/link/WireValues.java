package dev.tactus.core.link;

import com.fasterxml.jackson.core.JsonPointer;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.api.Connection;
import dev.tactus.api.TactusException;
import dev.tactus.core.packet.Client;
import dev.tactus.core.packet.Fault;
import dev.tactus.core.packet.Push;
import dev.tactus.core.packet.StateMark;
import dev.tactus.core.packet.Value;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.StateHead;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Payload;
import dev.tactus.core.value.PreEncoded;
import dev.tactus.spi.wire.Data;
import org.jspecify.annotations.Nullable;

/** Data as it crosses a link. */
public final class WireValues {
  private WireValues() {}

  public static Value of(Payload payload) {
    Payload flat =
        payload instanceof Payload.Shared shared ? shared.sender().copy(shared.value()) : payload;
    return flat instanceof Payload.Copied copied
        ? Value.newBuilder()
            .setJson(UnsafeByteOperations.unsafeWrap(copied.json().json()))
            .addAllBytesAt(copied.bytesAt().stream().map(JsonPointer::toString).toList())
            .build()
        : Value.getDefaultInstance();
  }

  public static Payload payloadOf(Value value) {
    return value.hasJson()
        ? new Payload.Copied(
            new Json(value.getJson().toByteArray()),
            value.getBytesAtList().stream().map(JsonPointer::compile).toList())
        : Payload.NONE;
  }

  /** What goes to clients, in both its forms, since they may use either codec. */
  public static Value of(@Nullable Data data) {
    if (data == null) {
      return Value.getDefaultInstance();
    }
    Value.Builder value = Value.newBuilder().setJson(UnsafeByteOperations.unsafeWrap(data.json()));
    byte[] protobuf = data.protobuf();
    return (protobuf == null ? value : value.setProtobuf(UnsafeByteOperations.unsafeWrap(protobuf)))
        .build();
  }

  public static @Nullable Encoded dataOf(Value value) {
    return value.hasJson()
        ? new PreEncoded(
            value.getJson().toByteArray(),
            value.hasProtobuf() ? value.getProtobuf().toByteArray() : null)
        : null;
  }

  public static Fault of(TactusException failure) {
    return Fault.newBuilder()
        .setCode(failure.code())
        .setReason(failure.reason())
        .setMessage(failure.getMessage())
        .build();
  }

  public static TactusException exceptionOf(Fault fault) {
    return new TactusException(fault.getCode(), fault.getReason(), fault.getMessage());
  }

  public static Client of(Connection connection) {
    return Client.newBuilder()
        .setId(connection.id())
        .setListener(connection.listener())
        .setAddress(connection.address())
        .build();
  }

  public static Connection connectionOf(Client client) {
    return new Connection(client.getId(), client.getListener(), client.getAddress());
  }

  public static Push.Builder of(PushMessage push) {
    Push.Builder packet = Push.newBuilder().setType(push.type()).setAction(push.action());
    byte[] state = push.stateFrame();
    return state == null
        ? packet.setData(of(push.data())).setMayBeDatagram(push.mayBeDatagram())
        : packet.setStateFrame(UnsafeByteOperations.unsafeWrap(state));
  }

  public static PushMessage messageOf(Push push) {
    if (!push.getStateFrame().isEmpty()) {
      return PushMessage.ofState(
          push.getAction(), push.getRoom(), push.getStateFrame().toByteArray());
    }
    PushMessage message =
        new PushMessage(
            push.getType(),
            push.getAction(),
            push.getRoom().isEmpty() ? null : push.getRoom(),
            dataOf(push.getData()));
    return push.getMayBeDatagram() ? message.asDatagram() : message;
  }

  public static StateMark of(StateHead head) {
    return StateMark.newBuilder()
        .setAnchor(head.anchor())
        .setInput(head.input())
        .setWaiting(head.waiting())
        .setMustArrive(head.mustArrive())
        .build();
  }

  /** The head of a state, for the push's player at this index. */
  public static StateHead headOf(Push push, int player) {
    StateMark mark = push.getMarks(player);
    return new StateHead(
        push.getVersion(),
        push.getBaseline(),
        mark.getAnchor(),
        mark.getInput(),
        mark.getWaiting(),
        mark.getMustArrive());
  }
}
