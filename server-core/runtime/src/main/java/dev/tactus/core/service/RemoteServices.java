package dev.tactus.core.service;

import dev.tactus.core.value.Payload;

/** The way to services that this process doesn't hold, or holds by key. Safe on any thread. */
public interface RemoteServices {
  /** The method that asks a keyed service to stop. */
  String STOP = "tactus:stop";

  /** Where this process's handles begin, so that they differ from all others. */
  long firstHandle();

  /** Makes known that a service here has something, or no longer has it. */
  void advertise(Capability capability, String name, long handle, boolean isOffered);

  /** The handle of a service elsewhere that has this name, the same for the same asker; or 0. */
  long holderOf(String name, long asker);

  /** Whether the handle belongs to another process that can be reached. */
  boolean reaches(long handle);

  /** Returns whether the message has left. */
  boolean send(long handle, Envelope message);

  /**
   * Starts the service of this type and key if need be. Returns whether the message is on its way.
   */
  boolean send(String type, String key, Envelope message);

  /** Whether a keyed service of this type can be started. */
  boolean hasKeyed(String type);

  void stop(long handle);

  /**
   * Runs {@code onExit} once the service has ended or its node is lost. Returns what cancels that.
   */
  Runnable watch(long handle, Runnable onExit);

  void publish(String topic, Payload payload);
}
