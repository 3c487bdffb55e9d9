package dev.tactus.simulation.game;

import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import java.time.Duration;

/**
 * A keyed service. It exits after a few payments or a failed one, so its key often changes hands.
 */
final class Guild implements Service {
  static final String TYPE = "guild";

  private static final int PAYMENTS_A_LIFE = 3;

  private final OwnerChecks.Instance self;
  private int payments;

  Guild(ServiceContext context, String key, OwnerChecks owners) {
    self = owners.start(TYPE + " " + key, context, false);
    context.timers().every(Duration.ofMillis(700), self::save);
    context.on(
        Bank.PAY,
        TestGame.Payment.class,
        call -> {
          self.checkAlone();
          context
              .store()
              .group(PaymentChecks.GROUP)
              .increment(call.data().name(), 1)
              .whenComplete(
                  (sum, failure) -> {
                    if (failure != null) {
                      call.fail(failure);
                      context.exit();
                      return;
                    }
                    call.reply();
                    if (++payments == PAYMENTS_A_LIFE) {
                      context.exit();
                    }
                  });
        });
  }

  @Override
  public void onStop() {
    self.saveLast();
  }
}
