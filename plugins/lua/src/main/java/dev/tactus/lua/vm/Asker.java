package dev.tactus.lua.vm;

import com.google.protobuf.ByteString;
import java.util.concurrent.CompletableFuture;

/** Whoever awaits Lua's answer to a message or a callback. */
public interface Asker {
  void reply(ByteString packed);

  void fail(RuntimeException failure);

  static Asker of(CompletableFuture<ByteString> outcome) {
    return new Asker() {
      @Override
      public void reply(ByteString packed) {
        outcome.complete(packed);
      }

      @Override
      public void fail(RuntimeException failure) {
        outcome.completeExceptionally(failure);
      }
    };
  }
}
