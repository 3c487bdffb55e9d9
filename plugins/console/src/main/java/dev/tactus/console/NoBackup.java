package dev.tactus.console;

import dev.tactus.spi.admin.Copyable;
import org.pf4j.Extension;
import org.pf4j.ExtensionPoint;

/** Keeps the console's folder out of backups, since its token controls the running node. */
@Extension
public final class NoBackup implements Copyable, ExtensionPoint {
  @Override
  public Copy cut(Runnable meanwhile) {
    meanwhile.run();
    return new Copy() {
      @Override
      public void writeTo(Sink archive) {}

      @Override
      public void close() {}
    };
  }
}
