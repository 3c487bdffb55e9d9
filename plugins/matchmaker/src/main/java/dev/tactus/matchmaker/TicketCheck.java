package dev.tactus.matchmaker;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedStage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.matchmaker.Matchmaking;
import dev.tactus.api.matchmaker.Terms;
import dev.tactus.api.matchmaker.Ticket;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.matchmaker.Entry.Accepted;
import dev.tactus.matchmaker.Protocol.QueueRequest;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Checks a request for a ticket: the game sets its terms, and then admission gives its seat data.
 */
final class TicketCheck {
  private static final int MAX_OPTIONS_CHARS = 4096;
  private static final int MAX_SEAT_CHARS = 16_384;

  private final ServiceContext context;
  private final ObjectWriter sorted =
      new ObjectMapper()
          .writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

  TicketCheck(ServiceContext context) {
    this.context = context;
  }

  CompletionStage<Accepted> check(Player player, QueueRequest request) {
    return context.rooms().kind(request.kind()).thenCompose(kind -> check(player, request, kind));
  }

  private CompletionStage<Accepted> check(Player player, QueueRequest request, Rooms.Kind kind) {
    String name = Matchmaking.TERMS + kind.name();
    boolean gameTerms = isServed(name);
    if (kind.serverOnly() && !gameTerms) {
      throw new TactusException(
          403, "server_only", "The game doesn't offer '" + kind.name() + "' to the matchmaker.");
    }
    Terms asked = asked(request, kind);
    CompletionStage<Terms> agreed =
        gameTerms
            ? context
                .service(name)
                .call(name, new Ticket(player, asked.withRating(0), Duration.ZERO, 0), Terms.class)
            : completedStage(asked);
    return agreed.thenCompose(
        terms -> {
          Pool pool = poolFor(kind, terms, gameTerms);
          return context
              .rooms()
              .admit(kind.name(), terms.options(), player, request.join())
              .thenApply(
                  seat -> {
                    limit("The seat's data", seat, MAX_SEAT_CHARS);
                    return new Accepted(pool, terms, seat);
                  });
        });
  }

  private static Terms asked(QueueRequest request, Rooms.Kind kind) {
    int max =
        requireNonNullElse(request.maxPlayers(), Math.min(kind.maxPlayers(), Terms.MOST_PLAYERS));
    int min = requireNonNullElse(request.minPlayers(), Math.min(2, max));
    try {
      return new Terms(min, max, request.rating(), request.attributes(), request.options());
    } catch (IllegalArgumentException outOfBounds) {
      throw badData(outOfBounds.getMessage() + ".");
    }
  }

  private Pool poolFor(Rooms.Kind kind, Terms terms, boolean gameTerms) {
    if (terms.maxPlayers() > kind.maxPlayers()) {
      throw badData("max_players is over the kind's " + kind.maxPlayers() + " seats.");
    }
    limit("options", terms.options(), MAX_OPTIONS_CHARS);
    String shared = json(List.of(terms.options(), terms.attributes()));
    return new Pool(kind.name(), shared, gameTerms, isServed(Matchmaking.RULE + kind.name()));
  }

  private boolean isServed(String name) {
    return context.service(name).handle() != 0;
  }

  private void limit(String what, JsonNode value, int mostChars) {
    if (json(value).length() > mostChars) {
      throw badData(what + " is over " + mostChars + " characters of JSON.");
    }
  }

  private String json(Object value) {
    try {
      return sorted.writeValueAsString(value);
    } catch (JsonProcessingException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static TactusException badData(String message) {
    return new TactusException(400, "bad_data", message);
  }
}
