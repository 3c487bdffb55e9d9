package dev.tactus.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.regex.Pattern;

/** Turns a game's own text into a file name that is safe on any system. */
final class RecordNames {
  /** Of the usual 255, this leaves room for a suffix and the extension. */
  private static final int MAX_BYTES = 200;

  private static final Pattern UNSAFE =
      Pattern.compile("[/\\\\:*?\"<>|\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]|^[.-]|\\.(?=\\.|\\z)");
  private static final Pattern WINDOWS_DEVICE =
      Pattern.compile("(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\\.|\\z)");

  private RecordNames() {}

  /** The name without its extension, which is empty if the text is blank. */
  static String safe(String text) {
    String name = shortened(UNSAFE.matcher(text.strip()).replaceAll("_"));
    return WINDOWS_DEVICE.matcher(name).lookingAt() ? "_" + name : name;
  }

  /** Escapes non-ASCII characters as a URL does. */
  static String ascii(String safeName) {
    return shortened(URLEncoder.encode(safeName, UTF_8));
  }

  private static String shortened(String name) {
    CharBuffer characters = CharBuffer.wrap(name);
    UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(MAX_BYTES), true);
    return name.substring(0, characters.position());
  }
}
