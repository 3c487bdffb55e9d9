package dev.tactus.core.log;

import org.jspecify.annotations.Nullable;

/** A thread that can say which service it is running, for the log. */
public interface Labelled {
  @Nullable String currentLabel();
}
