package dev.tactus.console;

import java.util.List;
import java.util.Locale;

/** The conf's section {@code plugins.console}. */
record Settings(String bind, int port, List<String> hosts) {
  Settings {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("port must be from 0 to 65535");
    }
    hosts = hosts.stream().map(host -> host.toLowerCase(Locale.ROOT)).toList();
  }
}
