package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** What editors and tools leave beside the files that people write. */
public final class EditorFiles {
  private static final Pattern NAME =
      Pattern.compile("\\..*|#.*#|.*(~|\\.bak|\\.orig|___jb_\\w+___)");

  private EditorFiles() {}

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** A UTF-8 file's text, without the byte order mark that some editors put first. */
  static String text(byte[] file) {
    return new String(file, UTF_8).replaceFirst("^\\uFEFF", "");
  }

  /** Whether {@code entry}, or a folder between {@code root} and it, is hidden or a backup. */
  public static boolean is(Path root, Path entry) {
    for (Path name : root.relativize(entry)) {
      if (isName(name.toString())) {
        return true;
      }
    }
    return false;
  }
}
