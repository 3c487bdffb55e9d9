package dev.tactus.core.room;

import dev.tactus.core.match.Output;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.state.Viewers;
import dev.tactus.spi.store.GroupId;
import java.util.List;

/** Lets a step's outputs out of a room, in their order, and then answers the step's senders. */
final class OutputDispatcher {
  private final LiveRoom room;
  private final Viewers viewers;
  private final RoomMembers members;
  private final RoomInbox inbox;
  private final RoomCallRunner calls;

  /** A store operation that has to be repeated must never land on top of a later one. */
  private final KeyedQueue<GroupId> storeCalls = new KeyedQueue<>();

  OutputDispatcher(
      LiveRoom room, Viewers viewers, RoomMembers members, RoomInbox inbox, RoomCallRunner calls) {
    this.room = room;
    this.viewers = viewers;
    this.members = members;
    this.inbox = inbox;
    this.calls = calls;
  }

  void dispatch(long tick, List<Output> outputs, List<InputSender> senders) {
    Output.Closed closed = null;
    for (Output output : outputs) {
      if (output instanceof Output.Push push) {
        viewers.push(push);
      } else if (output instanceof Output.State state) {
        viewers.show(tick, state);
      } else if (output instanceof Output.Answer answer) {
        viewers.sync();
        senders.set(answer.input(), InputSender.NOBODY).answer(answer.data(), answer.failure());
      } else if (output instanceof Output.Seated seated) {
        members.seat(seated.player());
        senders.set(seated.input(), InputSender.NOBODY).answer(null, null);
      } else if (output instanceof Output.Unseated unseated) {
        members.remove(unseated.player(), unseated.reason());
      } else if (output instanceof Output.Occupancy occupancy) {
        room.lobby().onOccupancy(room, occupancy);
      } else if (output instanceof Output.RoomCall call) {
        calls.run(room, call, storeCalls).thenAccept(inbox::add);
      } else if (output instanceof Output.Closed last) {
        closed = last;
      }
    }
    viewers.sync();
    Runnable answerTheRest = () -> senders.forEach(sender -> sender.answer(null, null));
    if (closed == null) {
      answerTheRest.run();
    } else {
      members.close(closed.reason(), closed.outcome(), answerTheRest);
      room.lifecycle.onClosed(closed);
    }
  }
}
