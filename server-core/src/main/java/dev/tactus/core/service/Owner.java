package dev.tactus.core.service;

import dev.tactus.core.value.Values;

/** The plugin generation that a service belongs to. Compared by identity. */
public interface Owner {
  String id();

  Values values();

  ClassLoader classLoader();
}
