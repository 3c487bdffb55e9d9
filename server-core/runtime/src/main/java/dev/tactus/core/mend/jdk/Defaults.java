package dev.tactus.core.mend.jdk;

import java.text.DecimalFormatSymbols;
import java.time.ZoneId;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The default time zone and locale, which in a step don't depend on the node. */
public final class Defaults {
  private Defaults() {}

  public static ZoneId systemDefault() {
    Environment match = CurrentStep.environment();
    return match == null ? ZoneId.systemDefault() : match.zone();
  }

  public static TimeZone timeZone() {
    Environment match = CurrentStep.environment();
    return match == null ? TimeZone.getDefault() : TimeZone.getTimeZone(match.zone());
  }

  public static Locale getDefault() {
    Environment match = CurrentStep.environment();
    return match == null ? Locale.getDefault() : match.locale();
  }

  public static Locale getDefault(Locale.Category category) {
    Environment match = CurrentStep.environment();
    return match == null ? Locale.getDefault(category) : match.locale();
  }

  public static Locale formatLocale() {
    return getDefault(Locale.Category.FORMAT);
  }

  public static DecimalFormatSymbols decimalSymbols() {
    return DecimalFormatSymbols.getInstance(formatLocale());
  }

  @SuppressWarnings("AnnotateFormatMethod") // Only mended code calls it.
  public static String format(String format, @Nullable Object... arguments) {
    return String.format(formatLocale(), format, arguments);
  }
}
