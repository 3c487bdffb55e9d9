package dev.tactus.matchmaker;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.matchmaker.Protocol.Cancelled;
import dev.tactus.matchmaker.Protocol.Queued;
import dev.tactus.matchmaker.Protocol.Wish;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Serves type 1004, and ends the tickets of those who leave. */
final class Matchmaker implements Service {
  /** A request with a key, and the ticket that it got. */
  private record Receipt(String key, Entry entry) {}

  private final Map<Player, Receipt> lastReceipts = new HashMap<>();
  private final Entries entries;
  private final Intake intake;

  Matchmaker(ServiceContext context, Settings settings) {
    entries = new Entries(context, settings);
    intake = new Intake(context);
    context.route(Protocol.TYPE, Protocol.QUEUE, Wish.class, this::queue);
    context.route(Protocol.TYPE, Protocol.CANCEL, Void.class, this::cancel);
    context.onEvent(
        Event.ConnectionClosed.class,
        closed -> entries.end(entries.on(closed.connection()), "disconnected"));
    context.onEvent(Event.PlayerOffline.class, left -> forget(left.player()));
    context.timers().every(settings.interval(), new Pass(context, settings, entries)::run);
  }

  /** Tickets are only in memory, so their players must be told to queue again. */
  @Override
  public void onStop() {
    entries.all().forEach(entry -> entries.end(entry, "restarted"));
  }

  private void queue(Request<Wish> request) {
    Entry first = firstAttempt(request);
    if (first != null) {
      request.reply(queued(first));
      return;
    }
    // The ticket exists while it is checked, so that a cancel or a drop in that time is not missed.
    Entry entry = entries.open(request.player(), request.connection());
    intake
        .check(entry.player, request.data())
        .whenComplete(
            (accepted, failure) -> {
              if (failure != null) {
                entries.remove(entry);
                request.fail(failure);
              } else if (entries.isLive(entry)) {
                entry.accept(accepted);
                request
                    .key()
                    .ifPresent(key -> lastReceipts.put(entry.player, new Receipt(key, entry)));
                request.reply(queued(entry));
              } else {
                request.fail(
                    new TactusException(
                        409, "withdrawn", "The ticket ended while it was checked."));
              }
            });
  }

  /** The ticket that this request got before, unless it ended unmatched. */
  private @Nullable Entry firstAttempt(Request<Wish> request) {
    Receipt last = lastReceipts.get(request.player());
    if (last == null || !request.key().equals(Optional.of(last.key()))) {
      return null;
    }
    return last.entry().matched || entries.isLive(last.entry()) ? last.entry() : null;
  }

  private static Queued queued(Entry entry) {
    return new Queued(entry.id, entry.accepted().terms().rating());
  }

  private void forget(Player player) {
    lastReceipts.remove(player);
    entries.end(entries.of(player), "disconnected");
  }

  private void cancel(Request<Void> request) {
    request.reply(new Cancelled(entries.end(entries.of(request.player()), "cancelled")));
  }
}
