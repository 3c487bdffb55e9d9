package dev.tactus.core.plugin;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** What editors and tools leave beside the files that people write. */
public final class EditorFiles {
  private static final Pattern NAME =
      Pattern.compile("\\..*|#.*#|.*(~|\\.bak|\\.orig|___jb_\\w+___)");

  private EditorFiles() {}

  /** Whether {@code entry}, or a folder between {@code root} and it, is hidden or a backup. */
  public static boolean is(Path root, Path entry) {
    for (Path name : root.relativize(entry)) {
      if (NAME.matcher(name.toString()).matches()) {
        return true;
      }
    }
    return false;
  }
}
