package dev.tactus.core.cluster;

import com.fasterxml.jackson.core.JsonPointer;
import com.google.protobuf.UnsafeByteOperations;
import dev.tactus.core.packet.Value;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.Payload;
import dev.tactus.core.value.PreEncoded;
import dev.tactus.spi.wire.Data;
import org.jspecify.annotations.Nullable;

/** Data as it crosses a link. */
public final class WireValues {
  private WireValues() {}

  static Value of(Payload payload) {
    Payload flat =
        payload instanceof Payload.Shared shared ? shared.sender().copy(shared.value()) : payload;
    return flat instanceof Payload.Copied copied
        ? Value.newBuilder()
            .setJson(UnsafeByteOperations.unsafeWrap(copied.json().json()))
            .addAllBytesAt(copied.bytesAt().stream().map(JsonPointer::toString).toList())
            .build()
        : Value.getDefaultInstance();
  }

  static Payload payloadOf(Value value) {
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
}
