package dev.tactus.console;

import org.slf4j.Logger;
import org.slf4j.event.Level;

/** Logs each change before it is made, and again if it fails. */
record Audit(Logger log) {
  void asked(String who, Operation operation, Arguments arguments) {
    write(operation, who + " asks: " + operation.word() + " " + arguments.values());
  }

  void failed(Operation operation, String why) {
    write(operation, operation.word() + " has failed: " + why);
  }

  private void write(Operation operation, String line) {
    if (operation.kind == Operation.Kind.CHANGE) {
      // The level is raised if need be, so that even a quiet log shows who changed what.
      Level level =
          log.isInfoEnabled() ? Level.INFO : log.isWarnEnabled() ? Level.WARN : Level.ERROR;
      log.atLevel(level).log("{}", Printable.of(line));
    }
  }
}
