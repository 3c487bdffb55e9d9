package dev.tactus.client;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Cuts a stream into frames, wherever its reads happen to end. */
final class FrameCutter {
  private final Framing framing;
  private final ByteBuffer head;
  private ByteBuffer filling;

  FrameCutter(Framing framing) {
    this.framing = framing;
    this.head = ByteBuffer.allocate(framing.headBytes);
    this.filling = head;
  }

  /** Takes all of {@code input}, and hands on each frame that it completes. */
  @SuppressWarnings({"ReferenceEquality", "ByteBufferBackingArray"}) // Both buffers are our own.
  void feed(ByteBuffer input, Consumer<byte[]> frames) {
    while (input.hasRemaining()) {
      int count = Math.min(input.remaining(), filling.remaining());
      filling.put(input.slice(input.position(), count));
      input.position(input.position() + count);
      if (filling.hasRemaining()) {
        return;
      }
      if (filling == head) {
        filling = ByteBuffer.allocate(framing.readHead(head.flip()));
      } else {
        frames.accept(filling.array());
        filling = head.clear();
      }
    }
  }
}
