package dev.tactus.core.session;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import java.net.URLConnection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A page's content type and encoding, by its file's name. */
final class PageTypes {
  /** The compressions that a file may be stored in, the smallest first. */
  enum Encoding {
    BROTLI("br", ".br"),
    GZIP("gzip", ".gz");

    final String suffix;
    private final String token;
    private final Pattern accepted;

    Encoding(String token, String suffix) {
      this.token = token;
      this.suffix = suffix;
      // A weight of zero refuses the encoding.
      this.accepted =
          Pattern.compile("(?i)(^|,)\\s*+" + token + "\\s*+($|,|;(?!\\s*+q=0(\\.0*)?\\s*+(,|$)))");
    }

    boolean isAmong(String acceptEncoding) {
      return accepted.matcher(acceptEncoding).find();
    }
  }

  private static final String BINARY = "application/octet-stream";

  /** What web builds are made of. The JDK lacks many, and gives text no character set. */
  private static final Map<String, String> TYPES =
      Map.ofEntries(
          entry("html", "text/html; charset=utf-8"),
          entry("js", "text/javascript; charset=utf-8"),
          entry("mjs", "text/javascript; charset=utf-8"),
          entry("css", "text/css; charset=utf-8"),
          entry("txt", "text/plain; charset=utf-8"),
          entry("json", "application/json"),
          entry("webmanifest", "application/manifest+json"),
          entry("wasm", "application/wasm"),
          entry("data", BINARY),
          entry("mem", BINARY),
          entry("pck", BINARY),
          entry("gz", "application/gzip"),
          entry("svg", "image/svg+xml"),
          entry("ico", "image/x-icon"),
          entry("webp", "image/webp"),
          entry("woff2", "font/woff2"),
          entry("mp3", "audio/mpeg"),
          entry("ogg", "audio/ogg"),
          entry("mp4", "video/mp4"),
          entry("webm", "video/webm"));

  private PageTypes() {}

  /**
   * The headers for the file at this path. {@code game.wasm.br} is WebAssembly that the browser
   * unpacks, while {@code saves.tar.gz} is an archive that it must keep as it is.
   */
  static Map<String, String> describe(String path) {
    for (Encoding encoding : Encoding.values()) {
      if (path.endsWith(encoding.suffix)) {
        String unpacked = path.substring(0, path.length() - encoding.suffix.length());
        if (encoding == Encoding.BROTLI || TYPES.containsKey(extensionOf(unpacked))) {
          return describe(unpacked, encoding);
        }
      }
    }
    return new HashMap<>(Map.of("Content-Type", typeOf(path)));
  }

  /** The headers for a compressed copy of the file at this path. */
  static Map<String, String> describe(String path, Encoding encoding) {
    // Unity's manual asks for this type, to get round a bug in Safari.
    boolean isUnityGzip = encoding == Encoding.GZIP && path.endsWith(".data");
    String type = isUnityGzip ? "application/gzip" : typeOf(path);
    return new HashMap<>(Map.of("Content-Type", type, "Content-Encoding", encoding.token));
  }

  private static String typeOf(String path) {
    return TYPES.getOrDefault(
        extensionOf(path),
        requireNonNullElse(URLConnection.guessContentTypeFromName(path), BINARY));
  }

  private static String extensionOf(String path) {
    return path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
