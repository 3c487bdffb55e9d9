package dev.tactus.redis;

import java.io.IOException;
import java.util.Set;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/**
 * The key that says how all the others are laid out. The store's keys are the same in every format
 * here, and the journal's are migrated when it opens. Its methods block.
 */
record KeyFormat(UnifiedJedis client, Settings settings) {
  private static final Script COMPARE_AND_SET = Script.load("compare-and-set.lua");
  private static final String FIRST = "1";
  private static final String CURRENT = "2";

  /** A build that knows only format 1 refuses this, and so never sees half-migrated keys. */
  private static final String MIGRATING = "1-to-2";

  /** Gives a new prefix the current format, and refuses a format that this build doesn't know. */
  void check() throws IOException {
    if (!client.exists(key())) {
      client.set(key(), CURRENT, SetParams.setParams().nx());
    }
    requireKnown(String.valueOf(client.get(key())));
  }

  /** Says whether there is anything to migrate, perhaps because an earlier try didn't finish. */
  boolean beginMigration() throws IOException {
    return requireKnown(replace(FIRST, MIGRATING)).equals(MIGRATING);
  }

  void endMigration() throws IOException {
    requireKnown(replace(MIGRATING, CURRENT));
  }

  private String replace(String expected, String format) throws IOException {
    return new ScriptCall(COMPARE_AND_SET, key()).with(expected, format).run(client).text(0);
  }

  private String requireKnown(String found) throws IOException {
    if (!Set.of(FIRST, MIGRATING, CURRENT).contains(found)) {
      throw new IOException(
          "%s holds keys of format %s under the prefix '%s', and this build knows only formats %s and %s."
              .formatted(settings, found, settings.prefix(), FIRST, CURRENT));
    }
    return found;
  }

  private String key() {
    return settings.key("format");
  }
}
