package dev.tactus.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;

/** Prints an answer for people: rows as a table, a message as it is, and the rest as JSON. */
final class Report {
  private static final Set<String> FAULTS = Set.of("FAILED", "NEEDS_RESTART");

  private Report() {}

  /** Whether a node didn't answer, a change didn't take, or a replay differed. */
  static boolean showsFault(JsonNode answer) {
    return !answer.path("failures").isEmpty()
        || !answer.path("same").asBoolean(true)
        || answer.path("rows").findValuesAsText("result").stream().anyMatch(FAULTS::contains);
  }

  static void print(Operation operation, JsonNode answer, PrintStream out, PrintStream err) {
    JsonNode rows = answer.path("rows");
    if (!rows.isEmpty()) {
      Table.print(
          operation == Operation.PLUGINS ? byGeneration(rows) : rows, columns(operation), out);
    } else if (rows.isArray()) {
      out.println(operation.kind == Operation.Kind.READ ? "None" : "Nothing has changed");
    } else if (operation.givesFile()) {
      out.println("Saved " + answer.path("bytes") + " bytes in " + answer.path("file").asText());
    } else {
      JsonNode value =
          answer.has("result")
              ? answer.path("result")
              : answer.has("msg") ? answer.path("msg") : answer;
      String text =
          value.isNull() ? "Done" : value.isTextual() ? value.asText() : value.toPrettyString();
      text.lines().map(Printable::of).forEach(out::println);
    }
    if (answer.path("total").asInt() > rows.size()) {
      err.println(rows.size() + " of " + answer.path("total") + "; --limit shows more");
    }
    for (JsonNode failure : answer.path("failures")) {
      err.println(
          "tactus: node "
              + failure.path("node")
              + ": "
              + Printable.of(failure.path("msg").asText()));
    }
  }

  private static List<String> columns(Operation operation) {
    return switch (operation) {
      case NODES ->
          List.of(
              "node",
              "tag",
              "roles",
              "state",
              "load",
              "players",
              "rooms",
              "connections",
              "services");
      case PLUGINS ->
          List.of(
              "node",
              "id",
              "state",
              "version",
              "build",
              "phase",
              "services",
              "rooms",
              "note",
              "problem");
      case ROOMS ->
          List.of("node", "room", "kind", "plugin", "players", "maxPlayers", "recorded", "started");
      case SUSPENDED -> List.of("node", "room", "kind", "since", "nextTry", "cause");
      case REPORTS -> List.of("room", "kind", "service", "since", "cause");
      case FIND -> List.of("player", "logins", "online", "ban");
      default -> List.of();
    };
  }

  private static JsonNode byGeneration(JsonNode plugins) {
    ArrayNode rows = Json.MAPPER.createArrayNode();
    for (JsonNode plugin : plugins) {
      if (plugin.path("generations").isEmpty()) {
        rows.add(plugin);
      }
      for (JsonNode generation : plugin.path("generations")) {
        String hash = generation.path("hash").asText();
        ObjectNode row =
            rows.addObject().put("build", hash.substring(0, Math.min(8, hash.length())));
        row.setAll((ObjectNode) plugin);
        row.setAll((ObjectNode) generation);
      }
    }
    return rows;
  }
}
