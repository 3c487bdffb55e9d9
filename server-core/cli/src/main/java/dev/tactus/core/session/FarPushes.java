package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.cluster.WireValues;
import dev.tactus.core.packet.Push;
import java.time.Duration;

/** Hands other nodes' pushes to this gate's sessions. Runs on the links' threads. */
final class FarPushes {
  private static final Duration RETRY = Duration.ofMillis(100);
  private static final RpcMethod<Gap, Boolean> MISSED = RpcMethod.of("missed", Gap.class);

  /** A client lacks some of a room's state, so no patch is of use to it until it has the whole. */
  private record Gap(Player player, String room) {}

  private final Mesh mesh;
  private final Sessions sessions;

  private FarPushes(Mesh mesh, Sessions sessions) {
    this.mesh = mesh;
    this.sessions = sessions;
  }

  static void serve(Mesh mesh, Sessions sessions) {
    mesh.hear(FarSession.PUSH, new FarPushes(mesh, sessions)::deliver);
    mesh.hear(MISSED, (gate, gap) -> sessions.seats.onStateMissed(gap.player(), gap.room()));
  }

  private void deliver(int from, Push push) {
    String room = push.hasRoom() ? push.getRoom() : null;
    PushMessage notice =
        new PushMessage(push.getType(), push.getAction(), room, WireValues.dataOf(push.getData()));
    if (push.getPlayer().isEmpty()) {
      sessions.online.values().forEach(session -> session.push(notice));
      return;
    }
    Session session = sessions.online.get(new Player(push.getPlayer()));
    if (session == null
        || (room != null && !sessions.seats.speaksFor(from, session.player, room))) {
      return;
    }
    if (push.getOnlyAttachment() == Session.AWAY) {
      session.push(notice);
    } else if (room != null
        && notice.type() == Protocol.ROOMS
        && notice.action() != Protocol.POSITION) {
      if (!session.pushState(notice, room, push.getOnlyAttachment())) {
        mesh.clock.after(RETRY, () -> mesh.tell(from, MISSED, new Gap(session.player, room)));
      }
    } else {
      session.pushTransient(notice, push.getOnlyAttachment());
    }
  }
}
