package dev.tactus.redis;

import java.nio.file.Path;
import org.slf4j.Logger;

/** A store and a journal that have no data_dir, and so remember nothing of earlier ones. */
final class Backends {
  private static final Path NO_FOLDER = Path.of("no-such-folder");

  private Backends() {}

  static RedisStore store(Settings settings, Logger log) {
    return new RedisStore(settings, NO_FOLDER, log, pipeline -> {});
  }

  static RedisJournal journal(Settings settings, Logger log) {
    LossGuard guard = new LossGuard(settings, log);
    return new RedisJournal(settings, NO_FOLDER, () -> guard, log);
  }
}
