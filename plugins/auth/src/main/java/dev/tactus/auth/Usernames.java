package dev.tactus.auth;

import dev.tactus.api.TactusException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** One spelling for all the ways in which people type one name. */
final class Usernames {
  /** The longest length of an email address. */
  private static final int LONGEST = 254;

  private static final Pattern SPACES = Pattern.compile("(?U)\\s+");

  /** Control characters, zero-width marks and lone surrogates. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}]");

  /** Some scripts and emoji are typed with these, so they are dropped instead of refused. */
  private static final Pattern JOINERS = Pattern.compile("[\\x{200C}\\x{200D}]");

  private Usernames() {}

  /** Ignores letter case, width, how accents are encoded, and spare spaces. */
  static String normalise(String typed) {
    if (typed.length() > 4 * LONGEST) {
      throw refusal();
    }
    String plain = composed(JOINERS.matcher(typed).replaceAll(""));
    String folded = composed(plain.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT));
    String name = SPACES.matcher(folded).replaceAll(" ").strip();
    if (name.isEmpty() || name.length() > LONGEST || INVISIBLE.matcher(name).find()) {
      throw refusal();
    }
    return name;
  }

  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC);
  }

  private static TactusException refusal() {
    return new TactusException(
        400, "bad_username", "A username has from 1 to " + LONGEST + " visible characters.");
  }
}
