package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.cluster.WireValues;
import dev.tactus.core.packet.Push;
import org.jspecify.annotations.Nullable;

/**
 * A session at another gate, as that gate last told it.
 *
 * @param connection null while the player is away
 */
record FarSession(
    Mesh mesh,
    int gate,
    Player player,
    long rank,
    long attachment,
    int roundTripMillis,
    @Nullable Connection connection)
    implements PushTarget {
  static final RpcMethod<Push, Boolean> PUSH = RpcMethod.of("push", Push.class);

  @Override
  public void push(PushMessage notice) {
    mesh.tell(gate, PUSH, pushOf(notice).setPlayer(player.id()).build());
  }

  /** Only the gate knows whether the client is behind; it says so if it drops a room's state. */
  @Override
  public boolean pushTransient(PushMessage notice, long only) {
    return only != Session.AWAY
        && only == attachment
        && mesh.isClear(gate)
        && mesh.tell(
            gate, PUSH, pushOf(notice).setPlayer(player.id()).setOnlyAttachment(only).build());
  }

  static Push.Builder pushOf(PushMessage notice) {
    Push.Builder push =
        Push.newBuilder()
            .setType(notice.type())
            .setAction(notice.action())
            .setData(WireValues.of(notice.data()));
    return notice.room() == null ? push : push.setRoom(notice.room());
  }

  FarSession away() {
    return new FarSession(mesh, gate, player, rank, Session.AWAY, roundTripMillis, null);
  }
}
