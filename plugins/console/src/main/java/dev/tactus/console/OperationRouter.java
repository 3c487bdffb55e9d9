package dev.tactus.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.ServiceContext;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends an operation to the nodes that it concerns, by calling their console services by name. */
final class OperationRouter {
  static final String METHOD = "perform";

  /** What one node's console asks of another, or of itself. */
  record Order(int from, String operation, JsonNode arguments) {}

  private final ServiceContext context;
  private final int self;

  OperationRouter(ServiceContext context, int self) {
    this.context = context;
    this.self = self;
  }

  static String nameOf(int node) {
    return "console/node-" + node;
  }

  int self() {
    return self;
  }

  /** Blocks, so it is for the console's own threads. */
  JsonNode ask(Operation operation, Arguments arguments) {
    CompletableFuture<Void> onTurn = new CompletableFuture<>();
    CompletableFuture<JsonNode> answer = onTurn.thenCompose(now -> route(operation, arguments));
    if (!context.post(() -> onTurn.complete(null))) {
      throw new TactusException(503, "stopping", "the node is stopping");
    }
    try {
      return answer.get(2 * operation.kind.deadline.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException failed) {
      throw refusal(failed);
    } catch (TimeoutException late) {
      throw new TactusException(
          504, "timeout", "the node hasn't answered; its workers may be stuck");
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new TactusException(503, "stopping", "the node is stopping");
    }
  }

  /** Call on the console's turn. */
  CompletionStage<JsonNode> route(Operation operation, Arguments arguments) {
    List<Integer> nodes = context.nodes().stream().map(NodeInfo::id).toList();
    OptionalInt named = arguments.count(Arguments.NODE);
    if (named.isPresent()) {
      if (!nodes.contains(named.getAsInt())) {
        throw new TactusException(
            404, "no_node", "there is no node " + named.getAsInt() + " among " + nodes);
      }
      nodes = List.of(named.getAsInt());
    }
    Function<Integer, CompletableFuture<JsonNode>> call = node -> call(node, operation, arguments);
    return switch (operation.reach) {
      case ONE -> call.apply(named.orElse(self));
      case EACH -> gather(nodes, call);
      case HOLDER ->
          search(
              nodes.stream().sorted(Comparator.comparing(node -> node != self)).iterator(),
              call,
              null);
    };
  }

  private CompletableFuture<JsonNode> call(int node, Operation operation, Arguments arguments) {
    Order order = new Order(self, operation.word(), arguments.values());
    return context
        .service(nameOf(node))
        .call(METHOD, order, JsonNode.class, operation.kind.deadline)
        .toCompletableFuture();
  }

  /** Fails only if every node does. */
  private static CompletionStage<JsonNode> gather(
      List<Integer> nodes, Function<Integer, CompletableFuture<JsonNode>> call) {
    List<CompletableFuture<JsonNode>> answers = nodes.stream().map(call).toList();
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .handle(
            (all, failure) -> {
              if (answers.stream().allMatch(CompletableFuture::isCompletedExceptionally)) {
                throw refusal(failure);
              }
              return join(nodes, answers);
            });
  }

  private static JsonNode join(List<Integer> nodes, List<CompletableFuture<JsonNode>> answers) {
    ObjectNode joined = Json.object();
    ArrayNode rows = joined.putArray("rows");
    ArrayNode failures = joined.putArray("failures");
    int total = 0;
    for (int i = 0; i < nodes.size(); i++) {
      try {
        JsonNode answer = answers.get(i).join();
        for (JsonNode row : answer.path("rows")) {
          rows.addObject().put("node", nodes.get(i)).setAll((ObjectNode) row);
        }
        total += answer.path("total").asInt(answer.path("rows").size());
      } catch (CompletionException failed) {
        failures.add(Json.failure(refusal(failed)).put("node", nodes.get(i)));
      }
    }
    return joined.put("total", total);
  }

  /**
   * Asks the nodes one by one. A node that can't answer may be the one that has the target, so its
   * failure wins over the others' 404.
   */
  private static CompletionStage<JsonNode> search(
      Iterator<Integer> nodes,
      Function<Integer, CompletableFuture<JsonNode>> call,
      @Nullable TactusException soFar) {
    return call.apply(nodes.next())
        .exceptionallyCompose(
            failure -> {
              TactusException refusal = refusal(failure);
              if (refusal.code() != 404 && refusal.code() != 503) {
                throw refusal;
              }
              TactusException worst =
                  soFar == null || refusal.code() > soFar.code() ? refusal : soFar;
              return nodes.hasNext()
                  ? search(nodes, call, worst)
                  : CompletableFuture.failedStage(worst);
            });
  }

  private static TactusException refusal(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof TactusException refusal) {
        return refusal;
      }
    }
    return new TactusException(500, "internal_error", failure.toString());
  }
}
