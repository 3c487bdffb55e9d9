package dev.tactus.bench.plugin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomClosed;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.store.Group;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gifts, purchases and prizes, written as for a server that never dies. It does nothing itself to
 * filter repeats, so any that Tactus lets through show up.
 */
public final class Wallets implements Service {
  public static final int TYPE = 2930;

  /** Adds a token. */
  public static final int EARN = 1;

  /** Spends a token on one of the {@link #ITEMS}, by chance, and replies with its name. */
  public static final int BUY = 2;

  public static final int GIVE = 3;

  /** Replies with a list that has the value at a {@link Place}, if there is one. */
  public static final int READ = 4;

  public static final String COINS = "coins";
  public static final String TOKENS = "tokens";
  public static final List<String> ITEMS = List.of("sword", "shield", "potion", "map");

  /** Each win brings one of these, by chance. */
  public static final List<String> TROPHIES = List.of("cup", "medal", "ribbon", "crown");

  static final String NAME = "wallets";

  public record Gift(String to, int coins) {}

  /** A key of a player's; or with no player, the id of a room that has closed. */
  public record Place(String player, String key) {}

  record Tokens(long count) {}

  private final ServiceContext context;
  private final Group closes;

  Wallets(ServiceContext context) {
    this.context = context;
    this.closes = context.store().group("closes");
    context.route(TYPE, EARN, Void.class, earn -> earn.replyWith(addTokens(earn.player(), 1)));
    context.route(TYPE, BUY, Void.class, this::buy);
    context.route(TYPE, GIVE, Gift.class, this::give);
    context.publicRoute(TYPE, READ, Place.class, this::read);
    context.on(RoomClosed.METHOD, RoomClosed.class, call -> call.replyWith(award(call.data())));
  }

  /** The namespace is shared, since the Lua room charges its fee there too. */
  static Group of(ServiceContext context, Player player) {
    return context.store().shared(NAME).ofPlayer(player);
  }

  private CompletionStage<Tokens> addTokens(Player player, long count) {
    return of(context, player)
        .update(
            TOKENS,
            Tokens.class,
            tokens -> {
              if (tokens.count() + count < 0) {
                throw TactusException.refused("too_poor", "You have no token.");
              }
              return new Tokens(tokens.count() + count);
            });
  }

  private void buy(Request<Void> request) {
    String item = anyOf(ITEMS);
    Group wallet = of(context, request.player());
    request.replyWith(
        addTokens(request.player(), -1)
            .thenCompose(left -> wallet.increment(item, 1))
            .thenApply(total -> item));
  }

  private void give(Request<Gift> request) {
    Gift gift = request.data();
    request.replyWith(
        of(context, request.player())
            .increment(COINS, -gift.coins())
            .thenCompose(
                left -> of(context, new Player(gift.to())).increment(COINS, gift.coins())));
  }

  private CompletionStage<?> award(RoomClosed closed) {
    JsonNode outcome = closed.outcome();
    CompletionStage<?> paid = completedFuture(null);
    if (outcome != null && outcome.has("winner")) {
      Group wallet = of(context, new Player(outcome.path("winner").asText()));
      paid =
          wallet
              .increment(COINS, outcome.path("prize").asInt())
              .thenCompose(coins -> wallet.increment(anyOf(TROPHIES), 1));
    }
    return paid.thenCompose(done -> closes.put(closed.room(), closed));
  }

  private void read(Request<Place> request) {
    Place place = request.data();
    Group group = place.player().isEmpty() ? closes : of(context, new Player(place.player()));
    request.replyWith(
        group.get(place.key(), JsonNode.class).thenApply(value -> value.stream().toList()));
  }

  private static String anyOf(List<String> choices) {
    return choices.get(ThreadLocalRandom.current().nextInt(choices.size()));
  }
}
