package dev.tactus.core.value;

import org.jspecify.annotations.Nullable;

/** An encoded value that has come back from a snapshot, in each form that it had. */
public final class PreEncoded implements Encoded {
  private final byte[] json;
  private final byte @Nullable [] protobuf;

  public PreEncoded(byte[] json, byte @Nullable [] protobuf) {
    this.json = json;
    this.protobuf = protobuf;
  }

  @Override
  public byte[] json() {
    return json;
  }

  @Override
  public byte @Nullable [] protobuf() {
    return protobuf;
  }

  @Override
  public byte[] canonical() {
    return protobuf == null ? json : protobuf;
  }
}
