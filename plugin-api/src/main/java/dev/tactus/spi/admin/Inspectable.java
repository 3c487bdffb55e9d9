package dev.tactus.spi.admin;

import dev.tactus.api.service.Service;

/** A service that tells operators about itself. Both methods are called on its turn. */
public interface Inspectable extends Service {
  /** Plain data, which operators see as JSON. Leave secrets out. */
  Object describe();

  /** The memory that it holds outside the Java heap, or -1. Each listing asks, so be quick. */
  default long memoryBytes() {
    return -1;
  }
}
