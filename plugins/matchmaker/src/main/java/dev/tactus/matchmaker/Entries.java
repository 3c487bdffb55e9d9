package dev.tactus.matchmaker;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.matchmaker.Messages.Application;
import dev.tactus.matchmaker.Messages.Push;
import dev.tactus.matchmaker.Protocol.Ended;
import dev.tactus.matchmaker.Protocol.Found;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The live tickets of one kind, one for each player. Each leaves once, by {@link #remove}. */
final class Entries {
  private final ServiceContext context;
  private final Settings settings;
  private final AtomicInteger nodeTickets;
  private final Map<Player, Entry> byPlayer = new LinkedHashMap<>();
  private long lastId;

  Entries(ServiceContext context, Settings settings, AtomicInteger nodeTickets) {
    this.context = context;
    this.settings = settings;
    this.nodeTickets = nodeTickets;
  }

  /** Makes a ticket, unless the player has one. It ends if its connection closes. */
  Entry open(Application application, long index) {
    requireNoTicket(application);
    int most = settings.maxTickets();
    if (nodeTickets.getAndUpdate(count -> count < most ? count + 1 : count) >= most) {
      throw new TactusException(503, "overloaded", "Too many players are waiting for a match.");
    }
    // The handle keeps the id apart from those of other queues, and of earlier instances.
    String id = context.handle() + "-" + ++lastId;
    Entry entry = new Entry(id, application, index, context.uptime());
    byPlayer.put(entry.player, entry);
    entry.timeoutTimer = context.timers().after(settings.timeout(), () -> end(entry, "timeout"));
    context
        .players()
        .watch(
            entry.player,
            connection -> {
              if (connection.isEmpty() || connection.get().id() != entry.connection) {
                end(entry, "disconnected");
              }
            });
    return entry;
  }

  /** Throws if the player has a ticket on this connection, and ends one on another connection. */
  void requireNoTicket(Application application) {
    Entry earlier = of(application.player());
    if (earlier != null && earlier.connection == application.connection()) {
      throw new TactusException(409, "already_queued", "Cancel the ticket that you have first.");
    }
    // The player has a new connection, and the watch has not said so yet.
    end(earlier, "disconnected");
  }

  @Nullable Entry of(Player player) {
    return byPlayer.get(player);
  }

  boolean isLive(Entry entry) {
    return entry.equals(of(entry.player));
  }

  /** Oldest first. */
  List<Entry> all() {
    return List.copyOf(byPlayer.values());
  }

  /** Ends a live ticket with its match. */
  void endMatched(Entry entry, Found found) {
    remove(entry);
    entry.matched = true;
    push(entry, new Push(entry.player, found, null));
  }

  /** Ends a ticket unmatched, and returns whether it was live. */
  boolean end(@Nullable Entry entry, String reason) {
    if (entry == null || !remove(entry)) {
      return false;
    }
    // Until a ticket is accepted the client doesn't know its id, and its request fails instead.
    if (entry.isAccepted()) {
      push(entry, ended(entry, reason));
    }
    return true;
  }

  /** For a queue that is stopping. It pushes directly, since it can't wait for a call. */
  void endAll() {
    for (Entry entry : all()) {
      remove(entry);
      if (entry.isAccepted()) {
        ended(entry, "restarted").send(context);
      }
    }
  }

  private static Push ended(Entry entry, String reason) {
    return new Push(entry.player, null, new Ended(entry.id, reason));
  }

  /**
   * A client ignores a push about a ticket whose id it hasn't got yet. So the push follows the
   * reply through the same service, and goes directly only if that service is gone.
   */
  private void push(Entry entry, Push push) {
    context
        .service(entry.routes)
        .call(Messages.PUSH, push, Void.class)
        .exceptionally(
            failure -> {
              push.send(context);
              return null;
            });
  }

  boolean remove(Entry entry) {
    if (!byPlayer.remove(entry.player, entry)) {
      return false;
    }
    nodeTickets.decrementAndGet();
    context.timers().cancel(entry.timeoutTimer);
    context.players().unwatch(entry.player);
    return true;
  }
}
