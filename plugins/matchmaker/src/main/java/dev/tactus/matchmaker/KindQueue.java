package dev.tactus.matchmaker;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.matchmaker.Messages.Application;
import dev.tactus.matchmaker.Messages.Indexed;
import dev.tactus.matchmaker.Protocol.Cancelled;
import dev.tactus.matchmaker.Protocol.Queued;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A keyed service for one kind of room. It has the kind's tickets, and decides how each ends. */
final class KindQueue implements Service {
  static final String TYPE = "queue";

  /** A request with a key, and the ticket that it got. */
  private record Receipt(String key, Entry entry, long expiryTimer) {}

  private final ServiceContext context;
  private final Settings settings;
  private final Map<Player, Receipt> lastReceipts = new HashMap<>();
  private final Set<Long> watchedIndexes = new HashSet<>();
  private final Entries entries;
  private final TicketCheck check;

  /** {@code nodeTickets} counts the tickets of all the queues on this node. */
  KindQueue(ServiceContext context, Settings settings, AtomicInteger nodeTickets) {
    this.context = context;
    this.settings = settings;
    entries = new Entries(context, settings, nodeTickets);
    check = new TicketCheck(context);
    context.on(Messages.QUEUE, Indexed.class, this::queue);
    context.on(Messages.CANCEL, Player.class, this::cancel);
    context.on(Messages.RELEASE, Application.class, this::release);
    context.timers().every(settings.interval(), new MatchingPass(context, settings, entries)::run);
  }

  /** Tickets are only in memory, so their players must be told to queue again. */
  @Override
  public void onStop() {
    entries.endAll();
  }

  private void queue(Call<Indexed> call) {
    Application application = call.data().application();
    Entry first = firstAttempt(application);
    if (first != null) {
      call.reply(queued(first));
      return;
    }
    // The ticket exists while it is checked, so that a cancel or a drop in that time is not missed.
    Entry entry = entries.open(application, call.data().index());
    watchIndex(entry.index);
    completedStage(null)
        .thenCompose(ready -> check.check(entry.player, application.request()))
        .whenComplete(
            (accepted, failure) -> {
              if (failure != null) {
                entries.remove(entry);
                call.fail(failure);
              } else if (entries.isLive(entry)) {
                entry.accept(accepted);
                keepReceipt(application.key(), entry);
                call.reply(queued(entry));
              } else {
                call.fail(
                    new TactusException(
                        409, "withdrawn", "The ticket ended while it was checked."));
              }
            });
  }

  /** A ticket that no index knows of couldn't be cancelled, and its player could get a second. */
  private void watchIndex(long index) {
    if (watchedIndexes.add(index)) {
      context.watch(
          context.service(index),
          () -> {
            watchedIndexes.remove(index);
            entries.all().stream()
                .filter(entry -> entry.index == index)
                .forEach(entry -> entries.end(entry, "restarted"));
          });
    }
  }

  /** It is kept for twice the timeout: as long as the ticket may wait, and as long again. */
  private void keepReceipt(@Nullable String key, Entry entry) {
    if (key != null) {
      forgetReceipt(entry.player);
      long timer =
          context
              .timers()
              .after(settings.timeout().multipliedBy(2), () -> forgetReceipt(entry.player));
      lastReceipts.put(entry.player, new Receipt(key, entry, timer));
    }
  }

  private void forgetReceipt(Player player) {
    Receipt receipt = lastReceipts.remove(player);
    if (receipt != null) {
      context.timers().cancel(receipt.expiryTimer());
    }
  }

  /** The ticket that this request got before, unless it ended unmatched. */
  private @Nullable Entry firstAttempt(Application application) {
    Receipt last = lastReceipts.get(application.player());
    if (last == null || !last.key().equals(application.key())) {
      return null;
    }
    return last.entry().matched || entries.isLive(last.entry()) ? last.entry() : null;
  }

  private static Queued queued(Entry entry) {
    return new Queued(entry.id, entry.accepted().terms().rating());
  }

  private void cancel(Call<Player> call) {
    call.reply(new Cancelled(entries.end(entries.of(call.data()), "cancelled")));
  }

  private void release(Call<Application> call) {
    entries.requireNoTicket(call.data());
    call.reply();
  }
}
