package dev.tactus.bench.plugin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.service.Call;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Has pairs of services pass a numbered ball, and replies with their round trips a second. */
public final class Rally implements Service {
  public static final int TYPE = 2920;
  public static final int PLAY = 1;

  public enum Stroke {
    SEND,
    CALL
  }

  public record Order(Stroke stroke, int pairs, int millis) {}

  public record Ball(int number) {}

  /** One pair's part in an order. {@code endsAt} is on {@link System#nanoTime}. */
  public record Serve(Stroke stroke, long endsAt) {
    /** Seldom reads the clock, which costs about as much as a message. */
    public boolean isOverAfter(int trips) {
      return trips % 64 == 0 && System.nanoTime() - endsAt > 0;
    }
  }

  private final ServiceContext context;
  private final List<ServiceRef> pingers = new ArrayList<>();

  Rally(ServiceContext context) {
    this.context = context;
    context.publicRoute(
        TYPE, PLAY, Order.class, request -> request.replyWith(play(request.data())));
  }

  private CompletionStage<Double> play(Order order) {
    while (pingers.size() < order.pairs()) {
      pingers.add(context.launch(Pinger.NAME));
    }
    long began = System.nanoTime();
    Serve serve = new Serve(order.stroke(), began + TimeUnit.MILLISECONDS.toNanos(order.millis()));
    CompletionStage<Integer> trips = CompletableFuture.completedStage(0);
    for (ServiceRef pinger : pingers.subList(0, order.pairs())) {
      trips = trips.thenCombine(pinger.call("serve", serve, Integer.class), Integer::sum);
    }
    return trips.thenApply(sum -> sum * 1e9 / (double) (System.nanoTime() - began));
  }

  /** Keeps one ball in flight, and checks each that comes back. */
  static final class Pinger implements Service {
    static final String NAME = "pinger";

    private final ServiceRef ponger;
    private @Nullable Call<Serve> serve;
    private int trips;

    Pinger(ServiceContext context) {
      ponger = context.launch(Ponger.NAME);
      ponger.send("partner", context.handle());
      context.on("ball", Ball.class, call -> onReturn(call.data(), null));
      context.on(
          "serve",
          Serve.class,
          call -> {
            serve = call;
            trips = 0;
            hit(call.data().stroke());
          });
    }

    private void hit(Stroke stroke) {
      if (stroke == Stroke.SEND) {
        ponger.send("ball", new Ball(trips));
      } else {
        ponger.call("return", new Ball(trips), Ball.class).whenComplete(this::onReturn);
      }
    }

    private void onReturn(@Nullable Ball ball, @Nullable Throwable failure) {
      Call<Serve> current = requireNonNull(serve);
      if (ball == null || ball.number() != trips) {
        current.fail(new IllegalStateException("ball " + trips + " came back as " + ball, failure));
      } else if (current.data().isOverAfter(++trips)) {
        current.reply(trips);
      } else {
        hit(current.data().stroke());
      }
    }
  }

  /** Gives each ball back the way it came. */
  static final class Ponger implements Service {
    static final String NAME = "ponger";

    private @Nullable ServiceRef partner;

    Ponger(ServiceContext context) {
      context.on("partner", Long.class, call -> partner = context.service(call.data()));
      context.on("ball", Ball.class, call -> requireNonNull(partner).send("ball", call.data()));
      context.on("return", Ball.class, call -> call.reply(call.data()));
    }
  }
}
