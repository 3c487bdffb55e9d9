package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.core.match.Departures;
import dev.tactus.core.match.Output;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.value.Encoded;
import dev.tactus.spi.store.GroupId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets a step's outputs out of a room, in their order, and then answers the step's senders. */
final class OutputDispatcher {
  /** It leaves room in a packet for the envelope. */
  private static final int DATAGRAM_PUSH_BYTES = 1000;

  private final LiveRoom room;
  private final Viewers viewers;
  private final RoomMembers members;
  private final RoomInbox inbox;
  private final RoomCallRunner calls;
  private final PendingDepartures pending;

  /** A store operation that has to be repeated must never land on top of a later one. */
  private final KeyedQueue<GroupId> storeCalls = new KeyedQueue<>();

  OutputDispatcher(
      LiveRoom room,
      Viewers viewers,
      RoomMembers members,
      RoomInbox inbox,
      RoomCallRunner calls,
      PendingDepartures pending) {
    this.room = room;
    this.viewers = viewers;
    this.members = members;
    this.inbox = inbox;
    this.calls = calls;
    this.pending = pending;
  }

  void dispatch(long tick, List<Output> outputs, List<InputSender> senders, Departures departures) {
    PendingDepartures.Group held =
        departures.chains().isEmpty() ? null : new PendingDepartures.Group(departures.chains());
    if (held != null) {
      departures.inputs().forEach(input -> senders.set(input, held.defer(senders.get(input))));
    }
    boolean asDatagrams = room.kind().ticks() && hasOnlyWhatGoesStale(outputs, senders);
    Output.Closed closed = null;
    for (Output output : outputs) {
      if (output instanceof Output.Push push) {
        viewers.push(push, asDatagrams);
      } else if (output instanceof Output.State state) {
        viewers.show(tick, state.of(), state.view());
      } else if (output instanceof Output.Progress progress) {
        viewers.showProgress(
            tick, progress.of(), progress.input(), room.stepper.inputs.waiting(progress.of()));
      } else if (output instanceof Output.Weighed weighed) {
        viewers.weigh(weighed.of(), weighed.weights());
      } else if (output instanceof Output.Answer answer) {
        viewers.sync();
        senders.set(answer.input(), InputSender.NOBODY).answer(answer.data(), answer.failure());
      } else if (output instanceof Output.Seated seated) {
        if (held != null) {
          held.releaseIfFor(seated.player());
        }
        members.seat(seated.player());
        senders.set(seated.input(), InputSender.NOBODY).answer(null, null);
      } else if (output instanceof Output.Unseated unseated) {
        unseat(unseated, held);
      } else if (output instanceof Output.Occupancy occupancy) {
        room.lobby().onOccupancy(room, occupancy);
      } else if (output instanceof Output.RoomCall call) {
        calls.run(room, call, storeCalls).thenAccept(inbox::addResult);
      } else if (output instanceof Output.Closed last) {
        closed = last;
      }
    }
    viewers.sync();
    Runnable answerTheRest = () -> senders.forEach(sender -> sender.answer(null, null));
    if (closed == null) {
      answerTheRest.run();
      if (held != null) {
        pending.add(held);
      }
      pending.releaseLanded(room.stepper.match());
    } else {
      Output.Closed last = closed;
      room.lifecycle.afterFreeingKey(() -> close(last, answerTheRest));
    }
  }

  /**
   * Whether a step sends clients nothing but state and small transient pushes. In any other step,
   * those pushes take the connection, or they would lose their order and could miss a seat's end.
   */
  private static boolean hasOnlyWhatGoesStale(List<Output> outputs, List<InputSender> senders) {
    for (Output output : outputs) {
      if (output instanceof Output.Push push
          ? !fitsADatagram(push)
          : output instanceof Output.Occupancy || output instanceof Output.Closed) {
        return false;
      }
    }
    for (InputSender sender : senders) {
      if (sender.awaitsReply()) {
        return false;
      }
    }
    return true;
  }

  private static boolean fitsADatagram(Output.Push push) {
    Encoded data = push.data();
    return push.isTransient() && (data == null || data.canonical().length <= DATAGRAM_PUSH_BYTES);
  }

  private void close(Output.Closed closed, Runnable answerTheRest) {
    // A room that has only run empty has no result for those who have lost their seats.
    List<Player> owed =
        members.owedResult(
            closed.reason(),
            closed.reason().equals("empty") ? List.of() : room.stepper.match().absent());
    members.close(
        closed.reason(),
        closed.outcome(),
        () -> {
          pending.releaseAll();
          answerTheRest.run();
        });
    room.lifecycle.onClosed(closed, owed);
  }

  /**
   * A kicked player keeps their place until they are told, so that the node can still reach them.
   */
  private void unseat(Output.Unseated unseated, PendingDepartures.@Nullable Group held) {
    Player player = unseated.player();
    if (held == null) {
      members.remove(player, unseated.reason());
    } else if (unseated.reason().isEmpty()) {
      members.remove(player, "");
      held.defer(player, () -> {});
    } else {
      members.forget(player);
      held.defer(player, () -> members.dismiss(player, unseated.reason()));
    }
  }
}
