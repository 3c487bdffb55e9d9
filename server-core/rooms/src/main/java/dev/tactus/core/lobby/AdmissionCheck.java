package dev.tactus.core.lobby;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Admission;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.match.Kind;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.session.DataDigest;
import dev.tactus.core.store.AdmissionTickets;
import dev.tactus.core.store.AdmissionTickets.Ticket;
import dev.tactus.core.store.Stores;
import dev.tactus.core.value.Json;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Sha256;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks what a newcomer brings against a kind's types and its admission. */
record AdmissionCheck(Kind kind, ServiceCell cell, ServiceContext context, Stores stores) {
  /**
   * A player who has been admitted.
   *
   * @param ticket null unless the admission has changed something, such as a wallet, and is a
   *     join's or had no key
   */
  record Pass(ByteString seat, @Nullable Ticket ticket) {
    static final Pass NONE = new Pass(ByteString.EMPTY, null);
  }

  private record Applicant<J>(
      Kind kind, ByteString roomOptions, Player player, J join, boolean isSpectator)
      implements Admission.Applicant<J> {
    @Override
    public <O> O options(Class<O> type) {
      return kind.read(roomOptions, type);
    }
  }

  /**
   * The options as the kind's type sees them, so that equal ones are equal bytes. A kind with no
   * type for them keeps any object, which still tells its rooms apart.
   */
  ByteString options(RawData given) {
    Class<?> type = kind.rules().factory().optionsType();
    if (type != Void.class) {
      return kind.write(read("options", given, type));
    }
    ObjectNode untyped = read("options", given, ObjectNode.class);
    return untyped.isEmpty() ? ByteString.EMPTY : kind.write(untyped);
  }

  /** The part of the options that "join or create" compares. Godot's 2.0 there equals 2. */
  ByteString terms(ByteString options) {
    RoomType.Matcher<?> matcher = kind.rules().matcher();
    return ComparableJson.of(matcher == null ? options : terms(matcher, options));
  }

  private <O> ByteString terms(RoomType.Matcher<O> matcher, ByteString options) {
    return kind.write(matcher.part().apply(kind.read(options, matcher.optionsType())));
  }

  /** Whether the game checks its players itself, and so may charge them. */
  boolean mayCharge() {
    return kind.rules().entrance().admission().getClass().getNestHost() != RoomType.class
        && stores.backend().isPresent();
  }

  /**
   * Runs the admission under the request's key, or else under a ticket's.
   *
   * @param target what the player asks to enter. Each has its own tickets.
   */
  CompletionStage<Pass> admit(
      @Nullable MessageKey key,
      String target,
      ByteString options,
      Player player,
      RawData join,
      boolean isSpectator) {
    Supplier<CompletionStage<ByteString>> check =
        () -> admit(kind.rules().entrance(), options, player, join, isSpectator);
    if (!mayCharge()) {
      return orForbidden(check.get().thenApply(seat -> new Pass(seat, null)));
    }
    CompletionStage<Pass> pass =
        key != null
            ? once(key, check).thenApply(seat -> new Pass(seat, null))
            : stores
                .tickets()
                .of(player, digest(target, options, join, isSpectator))
                .thenCompose(ticket -> onTicket(ticket, target, check));
    return orForbidden(cell.adopt(pass));
  }

  /**
   * As {@link #admit}, but a fee that an earlier join on these terms paid in vain counts instead.
   */
  CompletionStage<Pass> admitToJoin(
      @Nullable MessageKey key,
      String target,
      ByteString options,
      Player player,
      RawData join,
      boolean isSpectator) {
    if (!mayCharge()) {
      return admit(key, target, options, player, join, isSpectator);
    }
    Supplier<CompletionStage<ByteString>> check =
        () -> admit(kind.rules().entrance(), options, player, join, isSpectator);
    String terms = digest("", options, join, isSpectator);
    AdmissionTickets tickets = stores.tickets();
    return orForbidden(
        cell.adopt(
            tickets
                .of(player, digest(key == null ? target : key.encode(), options, join, isSpectator))
                .thenCompose(ticket -> tickets.redeem(ticket, keyOf(ticket, key), terms))
                .thenCompose(
                    ticket -> {
                      if (ticket.paidSeat() != null) {
                        return completedFuture(new Pass(ticket.paidSeat(), ticket));
                      }
                      MessageKey own = keyOf(ticket, key);
                      return key == null
                          ? onTicket(ticket, target, check)
                          : once(own, check).thenCompose(seat -> passOf(seat, ticket, own));
                    })));
  }

  /** A request's key pays for one seat or credit. After that, a repeat pays under its ticket. */
  private static MessageKey keyOf(Ticket ticket, @Nullable MessageKey request) {
    return request != null && ticket.revision() == 0 ? request : ticket.key();
  }

  /** Lets a pass that {@code room} had no seat for serve the player's next join on these terms. */
  CompletionStage<?> credit(
      Pass pass, String room, ByteString options, RawData join, boolean isSpectator) {
    return pass.ticket() == null
        ? completedFuture(null)
        : cell.adopt(
            stores
                .tickets()
                .credit(pass.ticket(), room, digest("", options, join, isSpectator), pass.seat()));
  }

  /** With no target, it covers just what the admission sees. */
  private String digest(String target, ByteString options, RawData join, boolean isSpectator) {
    String application =
        String.join(
            "\n",
            kind.name(),
            target,
            options.toStringUtf8(),
            DataDigest.of(join),
            String.valueOf(isSpectator));
    return Sha256.hex(application.getBytes(UTF_8));
  }

  private CompletionStage<Pass> orForbidden(CompletionStage<Pass> pass) {
    return pass.exceptionally(
        failure -> {
          throw Failures.asForbidden(cell.explain(failure));
        });
  }

  private CompletionStage<Pass> passOf(ByteString seat, Ticket ticket, MessageKey admission) {
    return stores
        .requests()
        .hasChanged(admission)
        .thenApply(changed -> new Pass(seat, changed ? ticket : null));
  }

  private CompletionStage<ByteString> once(
      MessageKey key, Supplier<CompletionStage<ByteString>> check) {
    return ServiceTask.send(
            cell, key, () -> check.get().thenApply(seat -> new Json(seat.toByteArray())))
        .thenApply(seat -> ByteString.copyFrom(seat.json()));
  }

  /**
   * A refusal that has changed something spends the ticket, or it would stand for all later tries.
   */
  private CompletionStage<Pass> onTicket(
      Ticket ticket, String target, Supplier<CompletionStage<ByteString>> check) {
    Supplier<CompletionStage<Boolean>> hasChanged =
        () -> stores.requests().hasChanged(ticket.key());
    return once(ticket.key(), check)
        .exceptionallyCompose(
            failure ->
                Failures.explainQuietly(failure).code() >= 500
                    ? failedFuture(failure)
                    : hasChanged
                        .get()
                        .thenCompose(
                            changed ->
                                changed
                                    ? stores.tickets().spend(ticket, target).thenRun(() -> {})
                                    : completedFuture(null))
                        .thenCompose(spent -> failedFuture(failure)))
        .thenCompose(seat -> passOf(seat, ticket, ticket.key()));
  }

  /**
   * Runs {@code entry}, and spends the pass's ticket if that succeeds. The ticket is assigned to
   * the room first, so that after a crash {@link #spendAssigned} finds it.
   */
  CompletionStage<Void> use(Pass pass, String room, Supplier<CompletionStage<Void>> entry) {
    Ticket ticket = pass.ticket();
    return ticket == null
        ? entry.get()
        : stores
            .tickets()
            .assign(ticket, room)
            .thenCompose(assigned -> entry.get())
            .thenRun(() -> stores.tickets().spend(ticket, room));
  }

  /** Keeps the pass's ticket for the player's next reservation in a room of this kind. */
  CompletionStage<?> assignToReservation(Pass pass) {
    return pass.ticket() == null
        ? completedFuture(null)
        : stores.tickets().assign(pass.ticket(), reservation());
  }

  /** The place to which the tickets for this kind's reservations are assigned. */
  String reservation() {
    return "a reservation in " + kind.name();
  }

  CompletionStage<?> spendAssigned(Player player, String place) {
    return mayCharge() ? stores.tickets().spendAssigned(player, place) : completedFuture(null);
  }

  private <J> CompletionStage<ByteString> admit(
      RoomType.Entrance<J> entrance,
      ByteString options,
      Player player,
      RawData join,
      boolean isSpectator) {
    J typed = read("join", join, entrance.joinType());
    return completedFuture(new Applicant<>(kind, options, player, typed, isSpectator))
        .thenCompose(applicant -> cell.adopt(entrance.admission().admit(context, applicant)))
        .thenApply(kind::writeInOrder);
  }

  private <T> T read(String field, RawData data, Class<T> type) {
    try {
      return kind.values().dataType(type).read(data);
    } catch (TactusException misfit) {
      throw new TactusException(
          400, misfit.reason(), misfit.getMessage().replaceFirst("^data", "data." + field));
    }
  }
}
