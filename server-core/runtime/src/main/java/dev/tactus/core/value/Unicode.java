package dev.tactus.core.value;

import java.util.regex.Pattern;

/** Finds lone surrogates: the halves of an emoji that cutting a string can leave behind. */
public final class Unicode {
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private Unicode() {}

  /** Whether the text has none, and so can be written as UTF-8. */
  public static boolean isWhole(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return !LONE_SURROGATE.matcher(text).find();
      }
    }
    return true;
  }

  /** The text with the replacement character, U+FFFD, in place of each. */
  public static String repair(String text) {
    return LONE_SURROGATE.matcher(text).replaceAll("\uFFFD");
  }

  /** JSON text with an escape in place of each. */
  static String escape(String json) {
    return LONE_SURROGATE
        .matcher(json)
        .replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)));
  }
}
