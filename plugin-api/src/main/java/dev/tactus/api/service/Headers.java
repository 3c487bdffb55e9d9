package dev.tactus.api.service;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** HTTP headers as an unmodifiable map that ignores letter case. */
final class Headers {
  private static final Pattern NAME = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\\t]]");

  private Headers() {}

  static Map<String, String> merge(Map<String, String> headers, Map<String, String> more) {
    Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    merged.putAll(headers);
    more.forEach(
        (name, value) -> {
          if (!NAME.matcher(name).matches() || CONTROL.matcher(value).find()) {
            throw new IllegalArgumentException("the header '" + name + "' has a bad character");
          }
          merged.put(name, value.strip());
        });
    return Collections.unmodifiableMap(merged);
  }
}
