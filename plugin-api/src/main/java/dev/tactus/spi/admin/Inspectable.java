package dev.tactus.spi.admin;

import dev.tactus.api.service.Service;

/** A service that tells operators about itself. Its methods are called on its turn. */
public interface Inspectable extends Service {
  /** Plain data, which operators see as JSON. Leave secrets out. */
  Object describe();

  /** The memory that it holds outside the Java heap, or -1. Each listing asks, so be quick. */
  default long memoryBytes() {
    return -1;
  }

  /** A few words that tell it from others of its type, which listings put after its name. */
  default String title() {
    return "";
  }
}
