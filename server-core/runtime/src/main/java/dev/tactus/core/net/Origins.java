package dev.tactus.core.net;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sites whose pages may connect to a listener. If it lists none, any may. */
public record Origins(List<String> listed) {
  /**
   * A request with no origin is allowed: only browsers send one, and only they can be made to
   * connect by another site.
   */
  public boolean allow(@Nullable String origin) {
    return origin == null
        || listed.isEmpty()
        || listed.stream().anyMatch(one -> one.replaceFirst("/$", "").equalsIgnoreCase(origin));
  }
}
