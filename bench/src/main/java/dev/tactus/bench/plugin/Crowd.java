package dev.tactus.bench.plugin;

import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Launches as many services as it is asked for, and replies with how many answered a call. */
public final class Crowd implements Service {
  public static final int TYPE = 2901;
  public static final int GROW = 1;

  /** Has one handler, and stays idle after its one call. */
  static final class Member implements Service {
    static final String NAME = "member";

    Member(ServiceContext context) {
      context.on("handle", Void.class, call -> call.reply(context.handle()));
    }
  }

  Crowd(ServiceContext context) {
    context.publicRoute(
        TYPE, GROW, Integer.class, request -> request.replyWith(grow(context, request.data())));
  }

  private static CompletionStage<Integer> grow(ServiceContext context, int count) {
    CompletionStage<Integer> answered = CompletableFuture.completedStage(0);
    for (int i = 0; i < count; i++) {
      ServiceRef member = context.launch(Member.NAME);
      answered =
          answered.thenCombine(
              member.call("handle", null, Long.class),
              (sum, handle) -> handle == member.handle() ? sum + 1 : sum);
    }
    return answered;
  }
}
