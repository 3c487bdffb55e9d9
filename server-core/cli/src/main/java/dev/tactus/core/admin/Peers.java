package dev.tactus.core.admin;

import dev.tactus.core.room.Failover;
import java.util.concurrent.CompletableFuture;

/** The rest of a cluster, as far as an operator's orders touch it. Safe on any thread. */
public interface Peers {
  /** Asks for no more rooms, and completes when those that can move have gone to other nodes. */
  CompletableFuture<Void> drain();

  void setDraining(boolean draining);

  Failover adoptions();
}
