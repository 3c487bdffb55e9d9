package dev.tactus.api.service;

import dev.tactus.api.Provided;

/** Why a service is stopped. */
@Provided
public enum StopReason {
  /** Only this service ends: it has exited, been stopped or killed, or was keyed and idle. */
  EXIT,
  /** Another build of its plugin has taken over, or the same build with other settings or files. */
  RELOAD,
  /** Its plugin has been removed or disabled, and the node goes on. */
  REMOVAL,
  /** The node stops. */
  SHUTDOWN,
  /** Its build has failed to start, or its node has been replaced. Its writes are refused. */
  DISCARDED
}
