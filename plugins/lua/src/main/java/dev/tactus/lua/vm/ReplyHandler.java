package dev.tactus.lua.vm;

import com.google.protobuf.ByteString;
import java.util.concurrent.CompletableFuture;

/** Receives Lua's answer to a message or a callback. */
public interface ReplyHandler {
  void reply(ByteString packed);

  void fail(RuntimeException failure);

  static ReplyHandler of(CompletableFuture<ByteString> outcome) {
    return new ReplyHandler() {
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
