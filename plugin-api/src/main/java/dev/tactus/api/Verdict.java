package dev.tactus.api;

/** Whether something may pass. The client sees a refusal as code 403. */
public sealed interface Verdict {
  /** Lets it pass. */
  Verdict ALLOW = new Allow();

  /** Stops it, with a stable word for programs and a sentence for people. */
  static Verdict refuse(String reason, String message) {
    return new Refuse(reason, message);
  }

  /** See {@link #ALLOW}. */
  record Allow() implements Verdict {}

  /** See {@link #refuse}. */
  record Refuse(String reason, String message) implements Verdict {}
}
