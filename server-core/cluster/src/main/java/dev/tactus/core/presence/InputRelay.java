package dev.tactus.core.presence;

import dev.tactus.api.Player;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.packet.PlayerInputRun;
import dev.tactus.core.packet.StateAcknowledgement;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.routing.RoomRoutes;
import dev.tactus.core.session.NumberedInputs;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Takes numbered inputs and acknowledgements from a gate to their room's node. Nothing waits here
 * while a room moves or a link is full, since a client's next message makes up for a lost one.
 */
record InputRelay(Mesh mesh, RoomRoutes routes) {
  private static final RpcMethod<PlayerInputRun, Boolean> INPUTS =
      RpcMethod.of("numbered inputs", PlayerInputRun.class);
  private static final RpcMethod<StateAcknowledgement, Boolean> ACKNOWLEDGEMENT =
      RpcMethod.of("acknowledge state", StateAcknowledgement.class);

  void sendInputs(GateMember from, NumberedInputs inputs) {
    tell(
        from.room,
        INPUTS,
        PlayerInputRun.newBuilder()
            .setPlayer(from.player.id())
            .setMessage(inputs.message())
            .build());
  }

  void sendAcknowledgement(GateMember from, long version) {
    tell(
        from.room,
        ACKNOWLEDGEMENT,
        StateAcknowledgement.newBuilder()
            .setPlayer(from.player.id())
            .setRoom(from.room)
            .setEpoch(from.stateEpoch())
            .setVersion(version)
            .build());
  }

  private <M> void tell(String room, RpcMethod<M, Boolean> method, M message) {
    routes
        .targetOf(room)
        .filter(target -> mesh.nodes.isClear(target.node()))
        .ifPresent(target -> mesh.tell(target.node(), method, message));
  }

  /** The other end, on the rooms' node. */
  static void serve(Mesh mesh, RoomRegistry registry) {
    mesh.on(INPUTS, (gate, run) -> registry.onInputs(new Player(run.getPlayer()), parse(run)));
    mesh.on(
        ACKNOWLEDGEMENT,
        (gate, told) ->
            // Each of a room's owners numbers its versions from 1.
            registry
                .find(told.getRoom())
                .filter(room -> room.epoch() == told.getEpoch())
                .ifPresent(
                    room ->
                        registry.onAcknowledged(
                            new Player(told.getPlayer()), room.id(), told.getVersion())));
  }

  private static NumberedInputs parse(PlayerInputRun run) {
    try {
      return NumberedInputs.parse(run.getMessage());
    } catch (IOException garbled) {
      throw new UncheckedIOException(garbled);
    }
  }
}
