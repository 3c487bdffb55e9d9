package dev.tactus.core.service;

/** The right to run services that must run only once in a cluster. Safe on any thread. */
public interface Lease {
  /** The lease of services that need none. */
  Lease UNLIMITED =
      new Lease() {
        @Override
        public boolean isHeld() {
          return true;
        }

        @Override
        public void whenHeld(Runnable task) {
          task.run();
        }
      };

  /** Cheap enough to ask before each message. */
  boolean isHeld();

  /** Runs a brief task once the lease is held, which may be now or never. */
  void whenHeld(Runnable task);
}
