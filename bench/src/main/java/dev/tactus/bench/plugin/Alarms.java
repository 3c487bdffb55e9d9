package dev.tactus.bench.plugin;

import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Sets as many timers as it is asked for, each with a length of its own. */
public final class Alarms implements Service {
  public static final int TYPE = 2911;

  /** Sets timers of under 10 ms. Replies, once all have fired, with how many were not early. */
  public static final int RING = 1;

  /** Sets timers of one to two hours. */
  public static final int HOLD = 2;

  /** Cancels those, and replies with how many were still set. */
  public static final int RELEASE = 3;

  private static final long SHORT_NANOS = Duration.ofMillis(10).toNanos();
  private static final Duration LONG = Duration.ofHours(1);

  private final ServiceContext context;
  private final SplittableRandom random = new SplittableRandom(1);
  private long[] held = {};
  private int fired;
  private int punctual;

  Alarms(ServiceContext context) {
    this.context = context;
    context.publicRoute(TYPE, RING, Integer.class, this::ring);
    context.publicRoute(TYPE, HOLD, Integer.class, request -> request.reply(hold(request.data())));
    context.publicRoute(TYPE, RELEASE, Void.class, request -> request.reply(release()));
  }

  private void ring(Request<Integer> request) {
    int count = request.data();
    fired = 0;
    punctual = 0;
    for (int i = 0; i < count; i++) {
      long delay = random.nextLong(SHORT_NANOS);
      long due = System.nanoTime() + delay;
      context
          .timers()
          .after(
              Duration.ofNanos(delay),
              () -> {
                punctual += System.nanoTime() - due >= 0 ? 1 : 0;
                if (++fired == count) {
                  request.reply(punctual);
                }
              });
    }
  }

  private int hold(int count) {
    held = new long[count];
    Arrays.setAll(
        held,
        i -> context.timers().after(LONG.plusNanos(random.nextLong(LONG.toNanos())), () -> {}));
    return held.length;
  }

  private long release() {
    long cancelled = Arrays.stream(held).filter(context.timers()::cancel).count();
    held = new long[0];
    return cancelled;
  }
}
