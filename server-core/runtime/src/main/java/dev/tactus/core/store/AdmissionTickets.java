package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives an idempotency key to an admission that has none. The same application gets the same key
 * until its ticket is spent on a seat, so a fee is charged once for each seat, however often the
 * admission runs. A ticket is the revision of a value, and spending it writes that value. Safe on
 * any thread.
 */
public final class AdmissionTickets {
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

  private static final String UNPAID = "true";

  /**
   * One player's right to have an admission run once.
   *
   * @param application a digest of all that the player has asked for
   * @param paidSeat the seat's data, if the ticket has taken over another ticket's admission
   */
  public record Ticket(
      Player player, String application, long revision, @Nullable ByteString paidSeat) {
    public MessageKey key() {
      return new MessageKey(player + "/" + application + "/" + revision, "", player.id());
    }
  }

  private final Stores stores;
  private final Scheduler clock;

  AdmissionTickets(Stores stores, Scheduler clock) {
    this.stores = stores;
    this.clock = clock;
  }

  /** The unspent ticket for this application. It costs no write. */
  public CompletionStage<Ticket> of(Player player, String application) {
    return read(player, application)
        .thenApply(
            found ->
                new Ticket(
                    player,
                    application,
                    found.map(Entry::revision).orElse(0L),
                    found
                        .map(Entry::json)
                        .filter(json -> !json.equals(UNPAID))
                        .map(AdmissionTickets::seatOf)
                        .orElse(null)));
  }

  /**
   * Spends a ticket that has found no seat at {@code place}, and keeps its admission as a credit
   * for the next ticket on these terms. If there is such a credit already, the ticket stays
   * unspent.
   */
  public CompletionStage<?> credit(Ticket ticket, String place, String terms, ByteString seat) {
    String json = "\"" + Base64.getEncoder().encodeToString(seat.toByteArray()) + "\"";
    return write(
        ticket.player(),
        put(ticket.application(), UNPAID, ticket.revision()),
        delete(noteOf(place), Change.ANY_REVISION),
        put(creditOf(terms), json, 0));
  }

  /**
   * Moves the player's credit on these terms to the ticket, unless that is paid for already. The
   * move is one write, so a credit serves one ticket on whichever nodes it is wanted.
   *
   * @param admission the key under which the ticket's own admission runs
   */
  public CompletionStage<Ticket> redeem(Ticket ticket, MessageKey admission, String terms) {
    if (ticket.paidSeat() != null) {
      return completedFuture(ticket);
    }
    return read(ticket.player(), creditOf(terms))
        .thenCompose(
            credit ->
                credit.isEmpty()
                    ? completedFuture(ticket)
                    : stores
                        .requests()
                        .hasChanged(admission)
                        .thenCompose(
                            isPaid ->
                                isPaid ? completedFuture(ticket) : move(credit.get(), ticket)));
  }

  private CompletionStage<Ticket> move(Entry credit, Ticket ticket) {
    return write(
            ticket.player(),
            delete(credit.key(), credit.revision()),
            put(ticket.application(), credit.json(), ticket.revision()))
        .thenCompose(commit -> of(ticket.player(), ticket.application()));
  }

  private static ByteString seatOf(String json) {
    return ByteString.copyFrom(Base64.getDecoder().decode(json.replace("\"", "")));
  }

  /** Notes where the ticket will be used, for whoever has to spend it without having it. */
  public CompletionStage<?> assign(Ticket ticket, String place) {
    String note = "\"" + ticket.application() + "/" + ticket.revision() + "\"";
    return write(ticket.player(), put(noteOf(place), note, Change.ANY_REVISION));
  }

  /** Spends the ticket that is assigned to this place, if there is one. */
  public CompletionStage<?> spendAssigned(Player player, String place) {
    return persist(() -> read(player, noteOf(place)))
        .thenCompose(
            found -> {
              if (found.isEmpty()) {
                return completedFuture(null);
              }
              String[] parts = found.get().json().replace("\"", "").split("/", 2);
              return spend(new Ticket(player, parts[0], Long.parseLong(parts[1]), null), place)
                  .thenRun(() -> {});
            });
  }

  /** Spending a ticket again changes nothing. */
  public CompletionStage<?> spend(Ticket ticket, String place) {
    return persist(
        () ->
            write(
                ticket.player(),
                put(ticket.application(), UNPAID, ticket.revision()),
                delete(noteOf(place), Change.ANY_REVISION)));
  }

  /** A ticket that stayed unspent would give a free seat, so this outlasts a short outage. */
  private <T> CompletionStage<T> persist(Supplier<CompletionStage<T>> attempt) {
    long deadline = clock.nanos() + Duration.ofMinutes(10).toNanos();
    return BACKOFF.retry(clock::after, attempt, failure -> clock.nanos() < deadline);
  }

  private static String noteOf(String place) {
    return "for " + place;
  }

  private static String creditOf(String terms) {
    return "credit " + terms;
  }

  private static Change delete(String key, long ifRevision) {
    return new Change(Change.Kind.DELETE, key, "", ifRevision, 0);
  }

  private static Change put(String key, String json, long ifRevision) {
    return new Change(Change.Kind.PUT, key, json, ifRevision, StoreBackend.KEY_LIFETIME.toMillis());
  }

  private CompletionStage<Optional<Entry>> read(Player player, String key) {
    return stores
        .run(Operation.read(groupOf(player), key))
        .thenApply(found -> Optional.ofNullable(found.entry()));
  }

  private CompletionStage<Commit> write(Player player, Change... changes) {
    return stores.run(Operation.write(groupOf(player), List.of(changes), null));
  }

  private static GroupId groupOf(Player player) {
    return new GroupId(RequestSlot.NAMESPACE, GroupId.Scope.PLAYER, player.id());
  }
}
