package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.value.Payload;

/** Where the answer to a call goes. Safe on any thread. */
public interface Replies {
  void succeed(Payload reply);

  void fail(TactusException failure);
}
