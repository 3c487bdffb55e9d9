package dev.tactus.api.matchmaker;

import dev.tactus.api.Internal;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Makes a service the one that decides a kind's matches, for as long as it lives. */
public final class Matchmaking {
  /** This prefix and a kind's name make the service name and the method for {@link #terms}. */
  @Internal public static final String TERMS = "match-terms:";

  /** This prefix and a kind's name make the service name and the method for {@link #rule}. */
  @Internal public static final String RULE = "match-rule:";

  private Matchmaking() {}

  /**
   * Decides each ticket's terms, and so opens a server-only kind to the matchmaker.
   *
   * @param decide gets what the client asked for, with a rating of 0. Only the terms that it
   *     returns are used. To refuse, it throws or fails with {@link TactusException#refused}.
   */
  public static void terms(
      ServiceContext context, String kind, Function<Ticket, CompletionStage<Terms>> decide) {
    context.on(TERMS + kind, Ticket.class, call -> call.replyWith(decide.apply(call.data())));
    context.register(TERMS + kind);
  }

  /**
   * Replaces the built-in rule.
   *
   * @param pick gets, at each pass, waiting tickets with equal options and attributes, oldest
   *     first. Those that it leaves out keep waiting.
   */
  public static void rule(
      ServiceContext context, String kind, Function<List<Ticket>, List<Lineup>> pick) {
    context.on(RULE + kind, Ticket[].class, call -> call.reply(pick.apply(List.of(call.data()))));
    context.register(RULE + kind);
  }
}
