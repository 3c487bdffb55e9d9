package dev.tactus.core.routing;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.TactusException;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.packet.Mail;
import dev.tactus.core.packet.Value;
import dev.tactus.core.service.Envelope;
import dev.tactus.core.service.Replies;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.Payload;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Services' messages as they cross a link. */
public final class Mails {
  private Mails() {}

  static Mail.Builder of(Envelope message) {
    return Mail.newBuilder()
        .setMethod(message.method())
        .setData(WireValues.of(message.payload()))
        .setKey(requireNonNullElse(message.key(), ""));
  }

  /** {@code answer} is null if the sender wants none. */
  public static Envelope open(
      Mail mail, @Nullable CompletableFuture<Value> answer, Scheduler clock) {
    Replies caller =
        answer == null
            ? null
            : new Replies() {
              @Override
              public void succeed(Payload reply) {
                answer.complete(WireValues.of(reply));
              }

              @Override
              public void fail(TactusException failure) {
                answer.completeExceptionally(failure);
              }
            };
    return new Envelope(
        mail.getMethod(),
        WireValues.payloadOf(mail.getData()),
        mail.getKey().isEmpty() ? null : mail.getKey(),
        caller,
        answer == null ? TimerQueue.NEVER : clock.nanos() + mail.getWaitNanos());
  }
}
