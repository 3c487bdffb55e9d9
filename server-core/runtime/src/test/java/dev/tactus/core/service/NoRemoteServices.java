package dev.tactus.core.service;

import dev.tactus.core.value.Payload;

/** For tests of services that have no node around them. */
public final class NoRemoteServices implements RemoteServices {
  @Override
  public long firstHandle() {
    return 0;
  }

  @Override
  public void advertise(Capability capability, String name, long handle, boolean isOffered) {}

  @Override
  public long holderOf(String name, long asker) {
    return 0;
  }

  @Override
  public boolean reaches(long handle) {
    return false;
  }

  @Override
  public boolean send(long handle, Envelope message) {
    return false;
  }

  @Override
  public boolean send(String type, String key, Envelope message) {
    return false;
  }

  @Override
  public boolean hasKeyed(String type) {
    return false;
  }

  @Override
  public void stop(long handle) {}

  @Override
  public Runnable watch(long handle, Runnable onExit) {
    onExit.run();
    return () -> {};
  }

  @Override
  public void publish(String topic, Payload payload) {}
}
