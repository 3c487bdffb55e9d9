package dev.tactus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a console leaves in its folder for {@code admin}: the token, and where it listens. */
record ConsoleFiles(Path folder) {
  private static final int SHORTEST_TOKEN = 16;
  private static final Pattern ADDRESS = Pattern.compile("(http://\\S+) (\\d{1,18})\\s*");

  Path tokenFile() {
    return folder.resolve("token");
  }

  /** Makes the token if there is none. */
  String keepToken() throws IOException {
    if (Files.notExists(tokenFile()) || Files.size(tokenFile()) == 0) {
      byte[] secret = new byte[32];
      new SecureRandom().nextBytes(secret);
      replace(tokenFile(), HexFormat.of().formatHex(secret) + "\n");
    }
    return readToken(tokenFile());
  }

  static String readToken(Path file) throws IOException {
    String token;
    try {
      token = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").strip();
    } catch (IOException unreadable) {
      throw new IOException("can't read the token: " + unreadable, unreadable);
    }
    if (token.length() < SHORTEST_TOKEN || !token.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw new IOException(
          "%s must hold %d or more ASCII characters and no space; delete it to get a new token"
              .formatted(file, SHORTEST_TOKEN));
    }
    return token;
  }

  void publish(URI address) throws IOException {
    replace(addressFile(), address + " " + ProcessHandle.current().pid() + "\n");
  }

  void withdraw() throws IOException {
    Files.deleteIfExists(addressFile());
  }

  /**
   * The console's address, if its process is alive. A killed node leaves its file behind, and
   * another program may have its port by now.
   */
  Optional<URI> address() throws IOException {
    String line;
    try {
      line = Files.readString(addressFile());
    } catch (NoSuchFileException none) {
      return Optional.empty();
    } catch (IOException unreadable) {
      throw new IOException("run this as the node's user: " + unreadable, unreadable);
    }
    Matcher parts = ADDRESS.matcher(line);
    return parts.matches() && ProcessHandle.of(Long.parseLong(parts.group(2))).isPresent()
        ? Optional.of(URI.create(parts.group(1)))
        : Optional.empty();
  }

  private Path addressFile() {
    return folder.resolve("address");
  }

  /**
   * Writes through a temporary file, which only its owner can read from the moment that it is
   * created.
   */
  private void replace(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(folder, "draft", "");
    Files.writeString(draft, text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
