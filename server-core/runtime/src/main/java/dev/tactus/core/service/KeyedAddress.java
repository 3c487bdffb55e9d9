package dev.tactus.core.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.TactusException;
import dev.tactus.core.value.Payload;
import org.jspecify.annotations.Nullable;

/** The address of a keyed service. It reaches whichever instance owns the key at the time. */
final class KeyedAddress extends ServiceAddress {
  private static final int KEY_LENGTH = 512;

  private final String type;
  private final String key;

  KeyedAddress(ServiceCell from, String type, @Nullable String key) {
    super(from);
    // A key often comes from a player, so a bad one is a 400 and not a bug.
    if (key == null
        || key.isEmpty()
        || key.length() > KEY_LENGTH
        || !UTF_8.newEncoder().canEncode(key)) {
      throw new TactusException(
          400,
          "bad_data",
          "A service's key must be valid text of 1 to " + KEY_LENGTH + " characters.");
    }
    this.type = type;
    this.key = key;
  }

  @Override
  public long handle() {
    return 0;
  }

  @Override
  public boolean isAlive() {
    return from.services.remote.hasKeyed(type);
  }

  @Override
  boolean post(
      String method,
      Payload payload,
      @Nullable String idempotencyKey,
      @Nullable Replies caller,
      long deadline) {
    return from.services.remote.send(
        type, key, new Envelope(method, payload, idempotencyKey, caller, deadline));
  }

  @Override
  public void stop() {
    send(RemoteServices.STOP);
  }

  @Override
  public void watch(ServiceCell watcher, Runnable onExit) {
    throw new IllegalArgumentException(
        "a keyed service can't be watched, since it starts again at the next message");
  }
}
