package dev.tactus.console;

import static java.util.concurrent.CompletableFuture.completedStage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.admin.RecordControl;
import dev.tactus.spi.admin.RoomControl;
import dev.tactus.spi.admin.ServiceControl;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Carries out operations on this node, on the console's turn. */
final class LocalNode {
  private static final int RECORD_PART = 1 << 20;

  private final ServiceContext context;
  private final int self;

  LocalNode(ServiceContext context, int self) {
    this.context = context;
    this.self = self;
  }

  CompletionStage<JsonNode> perform(Operation operation, Arguments given) {
    NodeControl node = context.plugin().platform().node();
    if (node.state() == NodeControl.State.STARTING) {
      throw new TactusException(503, "starting", "node " + self + " is starting");
    }
    PluginControl plugins = context.plugin().platform().plugins();
    String plugin = given.text("plugin");
    String room = given.text("room");
    String record = given.text("record");
    return switch (operation) {
      case NODES -> completedStage(Json.rows(Stream.of(Vitals.of(context, self))));
      case DRAIN ->
          node.drain()
              .thenApply(
                  left -> Json.message("Node " + self + " is draining. Rooms left on it: " + left));
      case UNDRAIN -> done(node::undrain, "Node " + self + " takes players and rooms again");
      case PLUGINS -> completedStage(Json.rows(plugins.list().stream()));
      case RELOAD ->
          outcomes(given.optional("plugin").isEmpty() ? plugins.reload() : plugins.reload(plugin));
      case ROLLBACK -> outcomes(plugins.rollBack(plugin));
      case ENABLE, DISABLE -> outcomes(plugins.setEnabled(plugin, operation == Operation.ENABLE));
      case SERVICES ->
          node.services()
              .list(
                  given.text("filter"),
                  given.choice("order", ServiceControl.Order.HANDLE),
                  given.limit())
              .thenApply(
                  page -> Json.rows(page.services().stream().map(Json::withHandle), page.total()));
      case SERVICE ->
          node.services()
              .inspect(given.handle())
              .thenApply(
                  details -> Json.of(details).set("service", Json.withHandle(details.service())));
      case KILL ->
          node.services()
              .kill(given.handle())
              .thenApply(gone -> Json.message("Service " + given.handle() + " has ended"));
      case ROOMS -> {
        RoomControl.Page page =
            node.rooms().list(given.text("kind"), given.text("after"), given.limit());
        yield completedStage(Json.rows(page.rooms().stream().map(Json::withHandle), page.total()));
      }
      case ROOM ->
          node.rooms()
              .inspect(room)
              .thenApply(details -> Json.of(details).set("room", Json.withHandle(details.room())));
      case SUSPENDED -> {
        List<RoomControl.Suspended> all = node.rooms().suspended();
        yield completedStage(Json.rows(all.stream().limit(given.limit()), all.size()));
      }
      case RETRY ->
          node.rooms()
              .retry(room)
              .thenApply(
                  restored -> Json.message("Room " + room + " has been restored from its record"));
      case CLOSE ->
          node.rooms().close(room).thenApply(closed -> Json.message("Room " + room + " is closed"));
      case MOVE ->
          node.rooms()
              .move(room, given.count("to"))
              .thenApply(moved -> Json.message("Room " + room + " has moved"));
      case REPORTS ->
          node.rooms()
              .failedReports(given.limit())
              .thenApply(reports -> Json.rows(reports.stream()));
      case REDELIVER ->
          node.rooms()
              .redeliver(room)
              .thenApply(
                  done -> Json.message("The report of room " + room + " has been delivered"));
      case DISCARD ->
          node.rooms()
              .discardReport(room)
              .thenApply(done -> Json.message("The report of room " + room + " is discarded"));
      case PLAYERS, FIND, KICK, BAN, UNBAN, EXPORT, ERASE, ANNOUNCE ->
          new PlayerOperations(node.players()).perform(operation, given);
      case RECORDS ->
          context.blocking(
              () ->
                  Json.rows(
                      node
                          .records()
                          .list(given.text("filter"), given.count("skip").orElse(0), given.limit())
                          .stream()));
      case DOWNLOAD -> context.blocking(() -> part(node.records(), record, given.number("offset")));
      case VERIFY -> node.records().verify(record).thenApply(Json::of);
      case PLAYBACK ->
          node.records()
              .playback(record, given.optional("as").map(id -> given.player("as")))
              .thenApply(Json::of);
      case LOG_LEVELS -> completedStage(levels(node));
      case LOG_LEVEL -> {
        node.setLogLevel(given.text("logger"), given.text("level"));
        yield completedStage(levels(node));
      }
      case COMMANDS -> completedStage(Json.rows(node.commands().stream()));
      case RUN ->
          node.run(given.text("command"), given.list("arguments"))
              .thenApply(result -> Json.object().set("result", result));
      case BACKUP -> throw Arguments.mistake("a backup is of the node whose console is asked");
    };
  }

  private static CompletionStage<JsonNode> done(Runnable change, String message) {
    change.run();
    return completedStage(Json.message(message));
  }

  private static CompletionStage<JsonNode> outcomes(
      CompletionStage<List<PluginControl.Outcome>> change) {
    return change.thenApply(outcomes -> Json.rows(outcomes.stream().map(Json::outcome)));
  }

  private static JsonNode levels(NodeControl node) {
    return Json.rows(
        node.logLevels().entrySet().stream()
            .map(one -> Json.object().put("logger", one.getKey()).put("level", one.getValue())));
  }

  /** A record crosses between nodes in parts, since it may be larger than a message. */
  private JsonNode part(RecordControl records, String name, long offset) throws IOException {
    try (InputStream record = records.open(name)) {
      record.skipNBytes(offset);
      String bytes = Base64.getEncoder().encodeToString(record.readNBytes(RECORD_PART));
      return Json.object().put("node", self).put("bytes", bytes);
    }
  }
}
