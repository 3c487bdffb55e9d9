package dev.tactus.core.admin;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The levels of the process's loggers, in the conf's words. */
final class LogLevels {
  private static final String ROOT = "root";
  private static final String DEFAULT = "default";
  private static final Pattern NAME = Pattern.compile("[\\w.$-]{1,200}");

  /** There is a limit because logback never frees a logger. */
  private static final int MOST_LOGGERS = 10_000;

  private LogLevels() {}

  static Map<String, String> all() {
    Map<String, String> levels = new TreeMap<>();
    for (Logger logger : logback().getLoggerList()) {
      Level level = logger.getLevel();
      if (level != null) {
        levels.put(
            isRoot(logger.getName()) ? ROOT : logger.getName(),
            level.toString().toLowerCase(Locale.ROOT));
      }
    }
    return levels;
  }

  static void set(String name, String word) {
    set(logback(), name, word);
  }

  static void set(LoggerContext loggers, String name, String word) {
    if (!NAME.matcher(name).matches()) {
      throw refusal("A logger's name has up to 200 letters, digits, dots and dashes.");
    }
    long added = isRoot(name) ? 0 : countMissing(loggers, name);
    if (added > 0 && loggers.getLoggerList().size() + added > MOST_LOGGERS) {
      throw refusal(
          "The node has no logger by that name, and at most " + MOST_LOGGERS + " in all.");
    }
    Level level = word.equalsIgnoreCase(DEFAULT) && !isRoot(name) ? null : levelOf(word);
    loggers.getLogger(name).setLevel(level);
  }

  /** Logback makes a logger's ancestors with it: one for each dot or dollar in its name. */
  private static long countMissing(LoggerContext loggers, String name) {
    return IntStream.rangeClosed(0, name.length())
        .filter(end -> end == name.length() || ".$".indexOf(name.charAt(end)) >= 0)
        .filter(end -> loggers.exists(name.substring(0, end)) == null)
        .count();
  }

  private static Level levelOf(String word) {
    return Stream.of(Conf.Level.values())
        .map(Enum::name)
        .filter(word::equalsIgnoreCase)
        .map(Level::valueOf)
        .findAny()
        .orElseThrow(
            () ->
                refusal(
                    "A level is trace, debug, info, warn, error or off; or default, for any logger but root."));
  }

  private static boolean isRoot(String name) {
    return name.equalsIgnoreCase(ROOT);
  }

  private static LoggerContext logback() {
    return (LoggerContext) LoggerFactory.getILoggerFactory();
  }

  private static TactusException refusal(String message) {
    return new TactusException(400, "bad_data", message);
  }
}
