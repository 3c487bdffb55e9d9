package dev.tactus.core.service;

/**
 * A boot service, and all that it has launched. They start and stop together in a cluster.
 *
 * @param name the boot service's
 * @param isPerNode whether other nodes have its like, with the same names and routes
 */
public record ServiceGroup(String name, boolean isPerNode) {
  /** Of the node's own services, and of rooms. */
  public static final ServiceGroup CORE = new ServiceGroup("", true);
}
