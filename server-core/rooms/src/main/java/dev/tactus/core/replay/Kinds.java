package dev.tactus.core.replay;

import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import java.io.IOException;

/** Finds the exact code, settings and assets that a match began on. Safe on any thread. */
public interface Kinds {
  /** The exception's message is for the operator. */
  Kind kindOf(Opening opening) throws IOException;
}
