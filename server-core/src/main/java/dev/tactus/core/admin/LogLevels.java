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
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The levels of the process's loggers, in the conf's words. */
final class LogLevels {
  private static final String ROOT = "root";
  private static final String DEFAULT = "default";
  private static final Pattern NAME = Pattern.compile("[\\w.$-]{1,200}");

  /** Logback never forgets a logger. */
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
    if (!NAME.matcher(name).matches()) {
      throw refusal("A logger's name has up to 200 letters, digits, dots and dashes.");
    }
    if (logback().exists(name) == null
        && !isRoot(name)
        && logback().getLoggerList().size() >= MOST_LOGGERS) {
      throw refusal("The node has " + MOST_LOGGERS + " loggers, and none by that name.");
    }
    Level level = word.equalsIgnoreCase(DEFAULT) && !isRoot(name) ? null : levelOf(word);
    logback().getLogger(name).setLevel(level);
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
