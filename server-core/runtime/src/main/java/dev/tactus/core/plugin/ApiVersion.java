package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The version of Tactus, which is also that of its plugin API. */
public final class ApiVersion {
  public static final String CURRENT = read();

  private ApiVersion() {}

  private static String read() {
    try (InputStream text = requireNonNull(ApiVersion.class.getResourceAsStream("version.txt"))) {
      return new String(text.readAllBytes(), UTF_8).strip();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
