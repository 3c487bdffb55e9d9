package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A game's offer to save and restore its state. */
record SavedState<S>(Duration every, Class<S> type, Supplier<S> saver, Consumer<S> restorer) {
  private static final int MAX_BYTES = 32 << 20;

  /** The encoding isn't canonical, because the order of the game's maps is part of its state. */
  ByteString save(Kind kind) {
    byte[] json = kind.values().encode(saver.get()).json();
    if (json.length > MAX_BYTES) {
      throw new IllegalStateException("a snapshot has at most 32 MiB");
    }
    return ByteString.copyFrom(json);
  }

  void restore(Kind kind, ByteString json) {
    restorer.accept(kind.read(json, type));
  }
}
