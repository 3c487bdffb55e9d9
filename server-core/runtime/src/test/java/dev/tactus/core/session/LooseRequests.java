package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.wire.Data;
import dev.tactus.spi.wire.Inbound;
import java.util.function.Consumer;

/** Makes a player's requests with no connection behind them. */
public final class LooseRequests {
  private LooseRequests() {}

  /** {@code answered} gets the code, and a failure's reason after it. */
  public static ClientRequest<RawData> of(
      Route<RawData> route, long deadline, Consumer<String> answered) {
    RequestSource player =
        new RequestSource() {
          @Override
          public Connection connection() {
            return new Connection(1, "test", "127.0.0.1");
          }

          @Override
          public Player player() {
            return new Player("ann");
          }

          @Override
          public void sendReply(Inbound to, Data data) {
            answered.accept("200");
          }

          @Override
          public void sendFailure(Inbound to, TactusException failure) {
            answered.accept(failure.code() + " " + failure.reason());
          }
        };
    Inbound envelope = new Inbound(route.type(), route.action(), 1, null, null);
    ClientRequest<RawData> request = new ClientRequest<>(player, envelope, route, deadline);
    request.setData(RawData.NONE, () -> RawData.NONE);
    return request;
  }
}
