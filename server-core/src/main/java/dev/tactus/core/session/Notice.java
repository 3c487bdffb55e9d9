package dev.tactus.core.session;

import dev.tactus.core.value.Encoded;
import dev.tactus.spi.wire.Outbound;
import org.jspecify.annotations.Nullable;

/** A push before it has a number. All who get it share this one object. */
public record Notice(int type, int action, @Nullable String room, @Nullable Encoded data) {
  private static final int ENVELOPE_BYTES = 64;

  public Notice {
    if (type < 0 || action < 0) {
      throw new IllegalArgumentException("a push's type and action can't be negative");
    }
  }

  Outbound numbered(long seq) {
    return new Outbound.Push(type, action, room, seq, data);
  }

  int size() {
    return ENVELOPE_BYTES + (data == null ? 0 : data.canonical().length);
  }
}
