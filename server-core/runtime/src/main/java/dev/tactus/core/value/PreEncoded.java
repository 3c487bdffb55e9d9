package dev.tactus.core.value;

import org.jspecify.annotations.Nullable;

/** A value that is already encoded, from a snapshot or another node, in each form that it had. */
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
