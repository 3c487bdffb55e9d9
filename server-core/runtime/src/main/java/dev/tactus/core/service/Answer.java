package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import org.jspecify.annotations.Nullable;

/**
 * What a handler has answered.
 *
 * @param reply an {@code Encoded} for a client, or a {@code Payload} for a service
 */
public record Answer(@Nullable Object reply, @Nullable TactusException failure) {
  public static Answer of(TactusException failure) {
    return new Answer(null, failure);
  }
}
