package dev.tactus.core.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.value.Sha256;
import java.util.HashMap;
import java.util.Map;

/**
 * The idempotency key of the message that a service is working on. When that message comes again,
 * its writes and calls derive the same keys again. They are counted by what they touch, so that a
 * repeat which takes another path doesn't mistake one for another.
 */
public final class Cause {
  private final String key;
  private final Map<String, Integer> derived = new HashMap<>(4);

  Cause(String key) {
    this.key = key;
  }

  public String derive(String what) {
    return Sha256.hex(
        (key + "\n" + derived.merge(what, 1, Integer::sum) + "\n" + what).getBytes(UTF_8));
  }
}
