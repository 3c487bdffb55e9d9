package dev.tactus.bench.plugin;

import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import java.util.concurrent.TimeUnit;

/**
 * Calls {@link Echo} for so many milliseconds, and replies with the rate. Its action is its node's
 * id.
 */
public final class EchoCaller implements Service {
  public static final int TYPE = 2902;

  private static final int IN_FLIGHT = 1024;
  private static final String TEXT = "0".repeat(18);

  EchoCaller(ServiceContext context) {
    int node = context.plugin().platform().conf().required("server").required("id").asInt();
    context.publicRoute(
        TYPE,
        node,
        Integer.class,
        request -> {
          Burst burst = new Burst(context.service("echo"), request);
          for (int i = 0; i < IN_FLIGHT; i++) {
            burst.call();
          }
        });
  }

  private static final class Burst {
    private final long began = System.nanoTime();
    private final ServiceRef echo;
    private final Request<Integer> request;
    private int sent;
    private int answered;

    Burst(ServiceRef echo, Request<Integer> request) {
      this.echo = echo;
      this.request = request;
    }

    void call() {
      Echo.Note note = new Echo.Note(1_000_000_000 + sent++, TEXT);
      echo.call("echo", note, Echo.Note.class)
          .whenComplete(
              (reply, failure) -> {
                if (note.equals(reply)) {
                  onAnswer();
                } else {
                  request.fail(new IllegalStateException(note + " got " + reply, failure));
                }
              });
    }

    private void onAnswer() {
      long elapsed = System.nanoTime() - began;
      answered++;
      if (elapsed < TimeUnit.MILLISECONDS.toNanos(request.data())) {
        call();
      } else if (answered == sent) {
        request.reply(answered * 1e9 / (double) elapsed);
      }
    }
  }
}
