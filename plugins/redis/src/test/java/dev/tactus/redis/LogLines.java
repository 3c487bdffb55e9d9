package dev.tactus.redis;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLogger;

/** A logger whose lines a test can read. */
final class LogLines {
  private final Queue<SubstituteLoggingEvent> events = new ConcurrentLinkedQueue<>();

  Logger logger() {
    return new EventRecordingLogger(new SubstituteLogger("redis", events, false), events);
  }

  String text() {
    return events.stream()
        .map(
            event ->
                MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()))
        .collect(Collectors.joining("\n"));
  }
}
