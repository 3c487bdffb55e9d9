package dev.tactus.core.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.value.Sha256;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * The idempotency key of the message that a service is working on. When that message comes again,
 * its writes and calls derive the same keys again. They are counted by what they touch, so that a
 * repeat which takes another path doesn't mistake one for another.
 */
public final class IdempotencyScope {
  private final String key;
  private final Map<String, Integer> derived = new HashMap<>(4);

  private final Map<String, Deque<String>> unused = new HashMap<>(2);

  IdempotencyScope(String key) {
    this.key = key;
  }

  void giveBack(String what, String derivedKey) {
    unused.computeIfAbsent(what, none -> new ArrayDeque<>(1)).add(derivedKey);
  }

  public String derive(String what) {
    Deque<String> spare = unused.get(what);
    if (spare != null && !spare.isEmpty()) {
      return spare.remove();
    }
    return Sha256.hex(
        (key + "\n" + derived.merge(what, 1, Integer::sum) + "\n" + what).getBytes(UTF_8));
  }
}
