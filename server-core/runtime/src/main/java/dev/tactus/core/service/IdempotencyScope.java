package dev.tactus.core.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.value.Sha256;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * The idempotency key of the message that a service is handling. If the message is repeated, its
 * writes and calls derive the same keys again. Keys are numbered separately for each target, so a
 * repeat that takes another path doesn't reuse the key of a different write.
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
