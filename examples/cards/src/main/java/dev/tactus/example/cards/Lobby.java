package dev.tactus.example.cards;

import dev.tactus.api.matchmaker.Matchmaking;
import dev.tactus.api.matchmaker.Terms;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.store.Store;

/** Gives the matchmaker each player's rating, and players their own profile. */
final class Lobby implements Service {
  static final int TYPE = 2003;
  static final int PROFILE = 1;

  Lobby(ServiceContext context) {
    Store store = context.store();
    context.route(
        TYPE,
        PROFILE,
        Void.class,
        request -> request.replyWith(Profile.read(store, request.player())));
    Matchmaking.terms(
        context,
        CardsPlugin.KIND,
        ticket ->
            Profile.read(store, ticket.player())
                .thenApply(profile -> Terms.players(2, 2).withRating(profile.rating())));
  }
}
