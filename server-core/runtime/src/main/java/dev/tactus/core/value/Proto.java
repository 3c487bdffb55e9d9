package dev.tactus.core.value;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A generated message, encoded. */
final class Proto implements Encoded {
  private final Message message;
  private final Function<Message, Json> toJson;
  private final byte[] bytes;
  private volatile @Nullable Json json;

  Proto(Message message, Function<Message, Json> toJson) {
    this.message = message;
    this.toJson = toJson;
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
      made = toJson.apply(message);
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
