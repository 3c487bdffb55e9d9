package dev.tactus.example.arena;

import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;

/** Lets a player watch a finished match again, as they saw it. Anyone else is refused. */
final class Playbacks implements Service {
  static final int WATCH_AGAIN = 2;

  /** The match in the request, and its playback in the reply. */
  record Named(String room) {}

  Playbacks(ServiceContext context) {
    context.route(
        HighScores.TYPE,
        WATCH_AGAIN,
        Named.class,
        request ->
            request.replyWith(
                context
                    .rooms()
                    .playback(request.data().room(), request.player(), request.player())
                    .thenApply(Named::new)));
  }
}
