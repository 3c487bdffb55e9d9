package dev.tactus.core.value;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A generated message, encoded. */
final class Proto implements Encoded {
  private final Message message;
  private final Values values;
  private final byte[] bytes;
  private volatile @Nullable Json json;

  Proto(Message message, Values values) {
    this.message = message;
    this.values = values;
    this.bytes = new byte[message.getSerializedSize()];
    CodedOutputStream output = CodedOutputStream.newInstance(bytes);
    output.useDeterministicSerialization();
    try {
      message.writeTo(output);
    } catch (IOException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public byte[] json() {
    Json made = json;
    if (made == null) {
      made = values.encodeCanonically(message);
      json = made;
    }
    return made.json();
  }

  @Override
  public byte[] protobuf() {
    return bytes;
  }

  @Override
  public byte[] canonical() {
    return bytes;
  }
}
