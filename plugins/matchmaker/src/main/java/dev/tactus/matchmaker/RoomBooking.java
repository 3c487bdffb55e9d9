package dev.tactus.matchmaker;

import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.concurrent.CompletableFuture.failedStage;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.matchmaker.Matched;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.matchmaker.Protocol.Found;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Creates the room of a match, and reserves its seats. Either all its players are told of it, or
 * none.
 */
final class RoomBooking {
  static final String METER = "matchmaker_matches";

  private final ServiceContext context;
  private final Entries entries;
  private final FaultLog faults;
  private final LongConsumer matches;

  RoomBooking(ServiceContext context, Entries entries, FaultLog faults) {
    this.context = context;
    this.entries = entries;
    this.faults = faults;
    this.matches = context.plugin().metrics().counter(METER);
  }

  void seat(String kind, Object options, List<Entry> members) {
    members.forEach(member -> member.busy = true);
    context
        .rooms()
        .createPrivate(kind, options)
        .thenCompose(
            room ->
                prepare(room, members)
                    .whenComplete(
                        (done, failure) -> {
                          if (failure == null && members.stream().allMatch(entries::isLive)) {
                            announce(kind, room, members);
                          } else {
                            room.close("match_abandoned");
                          }
                        }))
        .whenComplete(
            (done, failure) -> {
              members.forEach(member -> member.busy = false);
              if (failure != null) {
                onFailure(kind, members, failure);
              }
            });
  }

  /** Sends all the reservations at once, so that a room that ticks handles them in one tick. */
  private static CompletionStage<Void> prepare(RoomRef room, List<Entry> members) {
    List<CompletionStage<Void>> steps = new ArrayList<>();
    members.forEach(member -> steps.add(room.reserve(member.player, member.accepted().seat())));
    steps.add(
        room.send(Matched.MESSAGE, new Matched(players(members), room.code().orElse("")))
            .exceptionallyCompose(
                failure -> isUnhandled(failure) ? completedStage(null) : failedStage(failure)));
    return CompletableFuture.allOf(
        steps.stream()
            .map(CompletionStage::toCompletableFuture)
            .toArray(CompletableFuture<?>[]::new));
  }

  private void announce(String kind, RoomRef room, List<Entry> members) {
    matches.accept(1);
    List<Player> players = players(members);
    for (Entry member : members) {
      entries.endMatched(member, new Found(member.id, room.id(), kind, players));
    }
  }

  /** After a 503 or a 504 the tickets keep waiting. Any other failure would recur, so they end. */
  private void onFailure(String kind, List<Entry> members, Throwable failure) {
    faults.report(kind, "its room failed: " + failure.getMessage());
    if (!(cause(failure) instanceof TactusException known && known.code() >= 503)) {
      members.forEach(member -> entries.end(member, "room_failed"));
    }
  }

  private static boolean isUnhandled(Throwable failure) {
    return cause(failure) instanceof TactusException known && known.code() == 404;
  }

  private static @Nullable Throwable cause(Throwable failure) {
    return failure instanceof CompletionException ? failure.getCause() : failure;
  }

  private static List<Player> players(List<Entry> members) {
    return members.stream().map(member -> member.player).toList();
  }
}
