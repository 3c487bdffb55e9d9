package dev.tactus.core.replay;

import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds kinds, and keeps their builds loaded until it is closed. It may be used again after that.
 */
public final class HeldKinds implements Kinds, AutoCloseable {
  private final Kinds kinds;
  private final List<Runnable> releases = new ArrayList<>();

  public HeldKinds(Kinds kinds) {
    this.kinds = kinds;
  }

  @Override
  public synchronized Kind kindOf(Opening opening) throws IOException {
    Kind kind = kinds.kindOf(opening);
    releases.add(kind.plugin().hold());
    return kind;
  }

  @Override
  public synchronized void close() {
    releases.forEach(Runnable::run);
    releases.clear();
  }
}
