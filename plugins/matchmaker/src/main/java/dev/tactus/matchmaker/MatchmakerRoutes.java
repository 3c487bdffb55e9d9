package dev.tactus.matchmaker;

import dev.tactus.api.Player;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.matchmaker.Messages.Application;
import dev.tactus.matchmaker.Messages.Push;
import dev.tactus.matchmaker.Protocol.Cancelled;
import dev.tactus.matchmaker.Protocol.QueueRequest;
import dev.tactus.matchmaker.Protocol.Queued;

/** Serves type 1004 on each game node, by passing each request on. It has no state. */
final class MatchmakerRoutes implements Service {
  private final ServiceContext context;

  MatchmakerRoutes(ServiceContext context) {
    this.context = context;
    context.route(Protocol.TYPE, Protocol.QUEUE, QueueRequest.class, this::queue);
    context.route(Protocol.TYPE, Protocol.CANCEL, Void.class, this::cancel);
    context.on(
        Messages.PUSH,
        Push.class,
        call -> {
          call.data().send(context);
          call.reply();
        });
  }

  private void queue(Request<QueueRequest> request) {
    Application application =
        new Application(
            request.player(),
            request.connection().id(),
            request.key().orElse(null),
            request.data(),
            context.handle());
    request.replyWith(indexOf(request.player()).call(Messages.QUEUE, application, Queued.class));
  }

  private void cancel(Request<Void> request) {
    Player player = request.player();
    request.replyWith(indexOf(player).call(Messages.CANCEL, player, Cancelled.class));
  }

  private ServiceRef indexOf(Player player) {
    return context.keyed(PlayerIndex.TYPE, PlayerIndex.shardOf(player));
  }
}
