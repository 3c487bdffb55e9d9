package dev.tactus.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.testkit.TestNode;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two nodes' consoles, as services on one clock. That of node 2 never answers. */
class FleetTest {
  private ServiceContext asker;

  private final ServiceProvider consoles =
      plugin ->
          List.of(
              console(1, order -> order.reply(Json.rows(Stream.of(Map.of("id", "shop"))))),
              console(2, order -> {}));
  private final TestNode node =
      TestNode.builder().plugin("console", consoles).set("tick_hertz", "0").start();

  private ServiceType console(int id, Consumer<Call<OperationRouter.Order>> perform) {
    return ServiceType.atBoot(
        "console" + id,
        context -> {
          asker = context;
          context.register(OperationRouter.nameOf(id));
          context.on(OperationRouter.METHOD, OperationRouter.Order.class, perform);
          return new Service() {};
        });
  }

  private static NodeInfo nodeInfo(int id) {
    return new NodeInfo(id, "", List.of(), "", Map.of(), 0, 0, 0, false, 0);
  }

  private ServiceContext amongTwoNodes() {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.getName().equals("nodes")
                ? List.of(nodeInfo(1), nodeInfo(2))
                : method.invoke(asker, arguments);
    return (ServiceContext)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {ServiceContext.class}, handler);
  }

  /** Checks that the answer comes after just that long. */
  private CompletableFuture<JsonNode> answerAfter(
      int seconds, Operation operation, JsonNode given) {
    CompletableFuture<OperationRouter> onTurn = new CompletableFuture<>();
    CompletableFuture<JsonNode> answer =
        onTurn.thenCompose(router -> router.route(operation, new Arguments(given)));
    asker.post(() -> onTurn.complete(new OperationRouter(amongTwoNodes(), 1)));

    node.advance(Duration.ofSeconds(seconds).minusMillis(100));
    assertThat(answer).isNotDone();
    node.advance(Duration.ofMillis(200));
    assertThat(answer).isDone();
    return answer;
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @ParameterizedTest
  @CsvSource({"PLUGINS, 5", "RELOAD, 600"})
  void aSilentNodeGives504(Operation operation, int seconds) {
    CompletableFuture<JsonNode> answer =
        answerAfter(seconds, operation, Json.object().put("node", 2));

    assertThatThrownBy(answer::join).cause().extracting("code").isEqualTo(504);
  }

  @Test
  void aSilentNodeAmongOthersIsListedInFailures() {
    JsonNode answer = answerAfter(5, Operation.PLUGINS, Json.object()).join();

    assertThat(answer.path("rows")).hasToString("[{\"node\":1,\"id\":\"shop\"}]");
    assertThat(answer.path("failures").findValuesAsText("node")).containsExactly("2");
    assertThat(answer.path("failures").toString()).contains("timeout");
  }
}
