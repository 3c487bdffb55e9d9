package dev.tactus.console;

import static java.util.concurrent.CompletableFuture.completedStage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.spi.admin.PlayerControl;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Carries out the operations on players. */
record PlayerOperations(PlayerControl players) {
  CompletionStage<JsonNode> perform(Operation operation, Arguments given) {
    return switch (operation) {
      case PLAYERS ->
          completedStage(
              Json.rows(
                  players.online(given.text("after"), given.limit()).stream()
                      .map(PlayerOperations::session)));
      case FIND ->
          players
              .find(given.text("query"))
              .thenApply(found -> Json.rows(found.stream().map(PlayerOperations::profile)));
      case ANNOUNCE -> {
        players.announce(given.text("text"));
        yield completedStage(Json.message("Announced to everyone who is online"));
      }
      default -> perform(operation, given.player("player"), given);
    };
  }

  private CompletionStage<JsonNode> perform(Operation operation, Player player, Arguments given) {
    Function<String, JsonNode> message = text -> Json.message(player.id() + " " + text);
    String reason = given.optional("reason").orElse("operator");
    return switch (operation) {
      case KICK ->
          players
              .kick(player, reason)
              .thenApply(was -> message.apply(was ? "is kicked" : "wasn't online"));
      case BAN ->
          players
              .ban(player, reason, given.optional("for").map(text -> given.length("for")))
              .thenApply(
                  ban ->
                      message.apply(
                          "is banned "
                              + (ban.until() == null ? "for good" : "until " + ban.until())));
      case UNBAN ->
          players
              .unban(player)
              .thenApply(was -> message.apply(was ? "may log in again" : "wasn't banned"));
      case EXPORT ->
          players
              .export(player)
              .thenApply(data -> Json.object().put("player", player.id()).set("data", data));
      case ERASE -> players.erase(player).thenApply(erased -> message.apply("is erased"));
      default -> throw new IllegalArgumentException(operation + " isn't about one player");
    };
  }

  private static JsonNode session(PlayerControl.Online online) {
    Connection connection = online.connection();
    return Json.object()
        .put("player", online.player().id())
        .put("address", connection == null ? null : connection.address())
        .put("roundTripMillis", online.roundTripMillis())
        .set("rooms", Json.MAPPER.valueToTree(online.rooms()));
  }

  private static JsonNode profile(PlayerControl.Profile profile) {
    ObjectNode row = Json.object().put("player", profile.player().id());
    row.set("logins", Json.MAPPER.valueToTree(profile.logins()));
    row.put("online", profile.online() != null);
    row.set("session", profile.online() == null ? null : session(profile.online()));
    return row.set("ban", profile.ban() == null ? null : Json.of(profile.ban()));
  }
}
