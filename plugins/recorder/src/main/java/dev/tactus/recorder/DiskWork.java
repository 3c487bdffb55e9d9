package dev.tactus.recorder;

import java.io.IOException;

/** Something done to files. */
@FunctionalInterface
interface DiskWork {
  void run() throws IOException;
}
