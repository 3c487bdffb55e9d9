package dev.tactus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import dev.tactus.api.TactusException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Decides who may use the console. A refusal is a {@link TactusException}. */
final class Guard {
  /** Host names that are safe from DNS rebinding, since another site can't own them. */
  private static final Pattern SAFE_HOST =
      Pattern.compile("localhost|\\d+\\.\\d+\\.\\d+\\.\\d+|\\[[0-9a-f:.]+]");

  private final byte[] authorization;
  private final List<String> hosts;

  Guard(String token, List<String> hosts) {
    this.authorization = ("Bearer " + token).getBytes(UTF_8);
    this.hosts = hosts;
  }

  void requireOwnSite(Headers request) {
    String host = header(request, "Host").toLowerCase(Locale.ROOT);
    String name = host.replaceFirst(":\\d+$", "");
    if (!SAFE_HOST.matcher(name).matches() && !hosts.contains(name)) {
      throw new TactusException(
          403,
          "foreign_host",
          "to reach the console by this name, add it to plugins.console.hosts");
    }
    String origin = header(request, "Origin");
    if (!List.of("", "http://" + host, "https://" + host).contains(origin)) {
      throw new TactusException(403, "foreign_origin", "another site can't use the console");
    }
  }

  void requireToken(Headers request) {
    if (!MessageDigest.isEqual(authorization, header(request, "Authorization").getBytes(UTF_8))) {
      throw new TactusException(401, "bad_token", "the token is missing or wrong");
    }
  }

  private static String header(Headers request, String name) {
    return Objects.requireNonNullElse(request.getFirst(name), "");
  }
}
