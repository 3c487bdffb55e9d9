package dev.tactus.console;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.spi.admin.NodeControl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Answers a supervisor's and a load balancer's questions. Its methods block. */
record Probes(NodeControl node) {
  private static final Duration WAIT = Duration.ofSeconds(2);

  /** Only what a restart would mend counts here. */
  void answerHealth(Reply reply) throws IOException {
    answer(reply, "ok", List.of(NodeControl.Part.WORKERS));
  }

  void answerReadiness(Reply reply) throws IOException {
    NodeControl.State state = node.state();
    if (state == NodeControl.State.READY) {
      answer(reply, wordFor(state), List.of(NodeControl.Part.values()));
    } else {
      reply.text(503, "text/plain", wordFor(state) + "\n");
    }
  }

  private void answer(Reply reply, String allWell, List<NodeControl.Part> parts)
      throws IOException {
    List<CompletableFuture<String>> checks = parts.stream().map(this::troubleOf).toList();
    String troubles = checks.stream().map(CompletableFuture::join).collect(Collectors.joining());
    reply.text(
        troubles.isEmpty() ? 200 : 503,
        "text/plain",
        troubles.isEmpty() ? allWell + "\n" : troubles);
  }

  /** Gives a line, or nothing if the part works. */
  private CompletableFuture<String> troubleOf(NodeControl.Part part) {
    String name = wordFor(part) + ": ";
    return node.check(part)
        .handle(
            (works, failure) -> failure == null ? "" : name + Printable.of(causeOf(failure)) + "\n")
        .toCompletableFuture()
        .completeOnTimeout(
            name + "no answer in " + WAIT.toSeconds() + " s\n",
            WAIT.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  private static String causeOf(Throwable failure) {
    return String.valueOf(
        (failure instanceof CompletionException
                ? requireNonNullElse(failure.getCause(), failure)
                : failure)
            .getMessage());
  }

  private static String wordFor(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
