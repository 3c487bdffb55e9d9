package dev.tactus.console;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the console does. The API's routes, and {@code admin}'s words and help, come from it.
 */
enum Operation {
  NODES(Kind.READ, Reach.EACH, "", "List the nodes"),
  DRAIN(Kind.CHANGE, Reach.ONE, "", "Make no new rooms, and in a cluster move rooms away"),
  UNDRAIN(Kind.CHANGE, Reach.ONE, "", "End a drain"),
  PLUGINS(Kind.READ, Reach.EACH, "", "List the plugins and their generations"),
  RELOAD(
      Kind.CHANGE,
      Reach.EACH,
      "[PLUGIN]",
      "Apply changed jars and settings, or restart one plugin"),
  ROLLBACK(
      Kind.CHANGE, Reach.EACH, "PLUGIN", "Go back to a plugin's previous jar, settings and files"),
  ENABLE(Kind.CHANGE, Reach.EACH, "PLUGIN", "Turn a plugin on"),
  DISABLE(Kind.CHANGE, Reach.EACH, "PLUGIN", "Turn a plugin off"),
  SERVICES(
      Kind.READ,
      Reach.EACH,
      "[FILTER] [--order] [--limit]",
      "List services, by handle, mailbox or cpu"),
  SERVICE(Kind.READ, Reach.HOLDER, "HANDLE", "Inspect a service"),
  KILL(Kind.CHANGE, Reach.HOLDER, "HANDLE", "End a service"),
  ROOMS(Kind.READ, Reach.EACH, "[KIND] [--after] [--limit]", "List the rooms"),
  ROOM(Kind.READ, Reach.HOLDER, "ROOM", "Show a room's players and state"),
  SUSPENDED(
      Kind.READ, Reach.EACH, "[--limit]", "List the matches that can't play for now, and why"),
  RETRY(Kind.CHANGE, Reach.HOLDER, "ROOM", "Restore a suspended match now"),
  CLOSE(Kind.CHANGE, Reach.HOLDER, "ROOM", "Close a room, or a suspended match"),
  MOVE(Kind.CHANGE, Reach.HOLDER, "ROOM [--to]", "Move a room to another node"),
  REPORTS(Kind.READ, Reach.ONE, "[--limit]", "List the close reports whose handlers have failed"),
  REDELIVER(Kind.CHANGE, Reach.HOLDER, "ROOM", "Deliver a failed close report again now"),
  DISCARD(Kind.CHANGE, Reach.ONE, "ROOM", "Give a failed close report up for good"),
  PLAYERS(Kind.READ, Reach.EACH, "[--after] [--limit]", "List the players who are online"),
  FIND(Kind.READ, Reach.ONE, "QUERY", "Find players by id or login name"),
  KICK(Kind.CHANGE, Reach.ONE, "PLAYER [REASON]", "End a player's session"),
  BAN(
      Kind.CHANGE,
      Reach.ONE,
      "PLAYER REASON [--for]",
      "Keep a player out, for good or as in --for 7d"),
  UNBAN(Kind.CHANGE, Reach.ONE, "PLAYER", "Lift a ban"),
  EXPORT(Kind.CHANGE, Reach.ONE, "PLAYER", "Print a player's stored data"),
  ERASE(Kind.CHANGE, Reach.ONE, "PLAYER", "Delete a player's data and logins, for good"),
  ANNOUNCE(Kind.CHANGE, Reach.ONE, "TEXT", "Tell everyone who is online"),
  RECORDS(
      Kind.READ, Reach.EACH, "[FILTER] [--skip] [--limit]", "List finished records, newest first"),
  DOWNLOAD(Kind.READ, Reach.HOLDER, "RECORD", "Save a record"),
  VERIFY(Kind.CHANGE, Reach.HOLDER, "RECORD", "Replay a record, and compare"),
  PLAYBACK(
      Kind.CHANGE,
      Reach.HOLDER,
      "RECORD [--as]",
      "Ready a playback, through a player's eyes with --as"),
  LOG_LEVELS(Kind.READ, Reach.EACH, "", "List the loggers that have a level"),
  LOG_LEVEL(
      Kind.CHANGE, Reach.EACH, "LOGGER LEVEL", "Set a level, or \"default\", until the node stops"),
  BACKUP(Kind.CHANGE, Reach.ONE, "", "Save a single node's store, records and builds as a zip"),
  COMMANDS(Kind.READ, Reach.ONE, "", "List the plugins' own commands"),
  RUN(
      Kind.CHANGE,
      Reach.ONE,
      "COMMAND [ARGUMENTS...]",
      "Run one of those; the word run is optional");

  /** Costly reads count as changes too, so that they are logged. */
  enum Kind {
    READ("GET", 5),
    CHANGE("POST", 600);

    final String method;
    final Duration deadline;

    Kind(String method, int seconds) {
      this.method = method;
      this.deadline = Duration.ofSeconds(seconds);
    }
  }

  /** Which nodes are asked, unless the request names one. */
  enum Reach {
    /** The node that got the request. */
    ONE,
    /** All at once. Their rows are joined. */
    EACH,
    /** One after another, until one has the thing. */
    HOLDER
  }

  /** One word of a usage: {@code NAME}, {@code [NAME]}, {@code [NAMES...]} or {@code [--name]}. */
  record Parameter(String word) {
    String name() {
      return word.replaceAll("\\W", "").toLowerCase(Locale.ROOT);
    }

    boolean isRequired() {
      return !word.startsWith("[");
    }

    boolean isOption() {
      return word.startsWith("[--");
    }

    boolean isList() {
      return word.endsWith("...]");
    }
  }

  final Kind kind;
  final Reach reach;
  final String description;
  private final String usage;

  Operation(Kind kind, Reach reach, String usage, String description) {
    this.kind = kind;
    this.reach = reach;
    this.usage = usage;
    this.description = description;
  }

  static Optional<Operation> named(String word) {
    return Stream.of(values()).filter(operation -> operation.word().equals(word)).findFirst();
  }

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  List<Parameter> parameters() {
    return Stream.of(usage.split(" ")).filter(word -> !word.isEmpty()).map(Parameter::new).toList();
  }

  /** Whether its answer is a file's bytes, and not JSON. */
  boolean givesFile() {
    return this == DOWNLOAD || this == BACKUP;
  }

  /** As it is typed after {@code tactus admin}. */
  String synopsis() {
    String words = word() + " " + usage.replaceAll("(--\\w+)", "$1 X");
    return words.strip() + (givesFile() ? " FILE" : "");
  }
}
