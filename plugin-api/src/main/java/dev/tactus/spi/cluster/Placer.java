package dev.tactus.spi.cluster;

import dev.tactus.api.NodeInfo;
import java.util.List;
import org.pf4j.ExtensionPoint;

/**
 * The extension point by which a node with the role {@code mgr} places rooms. Called on network
 * threads, several at once: be thread-safe and never block.
 */
public interface Placer extends ExtensionPoint {
  /** Of the placers that are on, the highest decides. */
  default int priority() {
    return 0;
  }

  /** Picks one of the candidates, of which there is at least one, for a new or moving room. */
  NodeInfo place(String kind, List<NodeInfo> candidates);
}
