package dev.tactus.core.service;

import dev.tactus.core.value.Payload;

/** Reaches services in other processes, and keyed services anywhere. Safe on any thread. */
public interface RemoteServices {
  /** The method that asks a keyed service to stop. */
  String STOP = "tactus:stop";

  /** The start of this process's range of handles, which overlaps no other process's. */
  long firstHandle();

  /** Tells the other nodes that a service here offers something, or no longer does. */
  void advertise(Capability capability, String name, long handle, boolean isOffered);

  /** The handle of a remote service with this name, or 0. One asker always gets the same. */
  long holderOf(String name, long asker);

  /** Whether the handle belongs to another process that can be reached. */
  boolean reaches(long handle);

  /** Returns whether the message was sent. */
  boolean send(long handle, Envelope message);

  /** Starts the service of this type and key if need be. Returns whether it was sent. */
  boolean send(String type, String key, Envelope message);

  /** Whether a keyed service of this type can be started. */
  boolean hasKeyed(String type);

  void stop(long handle);

  /** Runs {@code onExit} when the service or its node is gone. Returns a task that cancels. */
  Runnable watch(long handle, Runnable onExit);

  void publish(String topic, Payload payload);
}
