package dev.tactus.core.room;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.core.value.Encoded;
import org.jspecify.annotations.Nullable;

/** Whoever awaits the answer to an input. It is answered once, usually on the room's turn. */
interface InputSender {
  InputSender NOBODY = (data, failure) -> {};

  void answer(@Nullable Encoded data, @Nullable TactusException failure);

  /** Whether a player awaits a reply, which must come after the step's pushes. */
  default boolean awaitsReply() {
    return false;
  }

  static InputSender of(Call<?> request) {
    return (data, failure) -> {
      if (failure == null) {
        request.reply(data);
      } else {
        request.fail(failure);
      }
    };
  }
}
