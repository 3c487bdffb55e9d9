package dev.tactus.testkit;

import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.concurrent.CompletableFuture.failedStage;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Store;
import dev.tactus.api.store.Write;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key names one request to a service, and each repeat gets the first answer. */
class RequestKeysTest extends NodeFixture {
  private static final int SHOP = 7;
  private static final int ASK = 1;
  private static final int INSPECT = 2;

  private static final int MOST_STEPS = 80;

  record Order(String item, long price) {}

  private Function<Request<JsonNode>, CompletionStage<?>> handler;
  private Function<Call<Order>, CompletionStage<?>> banker;
  private Function<Store, CompletionStage<?>> inspection;
  private ServiceContext shop;
  private ServiceContext bank;
  private TestClient ann;
  private int runs;

  @BeforeEach
  void startAShopAndABank() {
    builder.onFetch(request -> completedStage(HttpResponse.of(200, "")));
    start(
        context -> {
          shop = context;
          context.route(
              SHOP,
              ASK,
              JsonNode.class,
              request -> {
                runs++;
                request.replyWith(handler.apply(request));
              });
          context.publicRoute(
              SHOP, INSPECT, Void.class, asked -> asked.replyWith(inspection.apply(shop.store())));
        },
        ServiceType.onDemand("worker", context -> new Service() {}),
        atBoot(
            "bank",
            context -> {
              bank = context;
              context.on("pay", Order.class, call -> call.replyWith(banker.apply(call)));
            }));
    ann = node.login("ann");
  }

  @Test
  void otherDataUnderAKeyIsRefusedAlsoAfterARestart() {
    handler =
        request ->
            own(request)
                .increment("gems", -1)
                .thenCompose(
                    left ->
                        shop.store()
                            .group(request.data().path("to").asText())
                            .increment("gems", 1));

    assertThat(outcome(ask("k", Map.of("to", "bob")))).isEqualTo("1");
    assertThat(outcome(ask("k", Map.of("to", "cy")))).isEqualTo("409 key_reused");
    restart();
    assertThat(outcome(ask("k", Map.of("to", "cy")))).isEqualTo("409 key_reused");
    assertThat(outcome(ask("k", Map.of("to", "bob")))).isEqualTo("1");

    assertThat(inspect(store -> store.groups("", 10))).hasToString("[\"bob\"]");
    assertThat(runs).isOne();
  }

  @Test
  void spacesAndTheOrderOfFieldsAreNoOtherData() {
    handler = request -> own(request).increment("gems", 1);

    ann.sendRaw(
        "{\"type\":7,\"action\":1,\"index\":90,\"data\":{\"a\":1,\"b\":[2]},\"key\":\"k\"}");
    ann.sendRaw(
        "{\"key\":\"k\",\"type\":7,\"action\":1,\"index\":91,\"data\":{\"b\": [2], \"a\":1}}");

    assertThat(List.of(outcome(ann.await(90)), outcome(ann.await(91)))).containsOnly("1");
  }

  @Test
  void aRepeatWaitsForTheFirstRunEvenPastItsTimeout() {
    handler = request -> after(12).thenCompose(later -> own(request).increment("gems", 1));
    int first = ann.send(SHOP, ASK, null, "k", 1);
    node.advance(Duration.ofSeconds(5));
    int repeat = ann.send(SHOP, ASK, null, "k", 1);

    assertThat(outcome(ask("k", 2))).isEqualTo("409 key_reused");
    assertThat(outcome(ann.await(first))).isEqualTo("504 timeout");
    assertThat(outcome(ann.await(repeat))).isEqualTo("1");
    node.advance(Duration.ofMinutes(1));
    assertThat(outcome(ask("k", 1))).isEqualTo("1");
    assertThat(total(ann)).isOne();
  }

  @Test
  void aRepeatRunsIfTheFirstRunNeverAnswers() {
    handler = request -> runs == 1 ? new CompletableFuture<>() : completedStage(runs);
    assertThat(outcome(ask("k", 1))).isEqualTo("504 timeout");
    assertThat(outcome(ask("k", 1))).isEqualTo("2");

    handler = request -> runs == 3 ? after(3600) : completedStage(runs);
    assertThat(outcome(ask("slow", 1))).isEqualTo("504 timeout");
    node.advance(Duration.ofSeconds(45));
    assertThat(outcome(ask("slow", 1))).isEqualTo("4");
  }

  @Test
  void repeatsThatArriveTogetherRunOnce() {
    handler = request -> after(1).thenCompose(later -> drawAPrize(own(request)));

    List<Integer> sent = Stream.generate(() -> ann.send(SHOP, ASK, null, "k", 1)).limit(5).toList();

    assertThat(sent).map(index -> outcome(ann.await(index))).containsOnly("\"prize 1\"");
    assertThat(runs).isOne();
  }

  @Test
  void aRefusalAfterAWriteIsAnAnswerButA503IsNot() {
    handler =
        request ->
            own(request)
                .increment("gems", 1)
                .thenRun(
                    () -> {
                      throw new TactusException(runs == 1 ? 503 : 422, "run_" + runs, "No.");
                    });

    assertThat(Stream.generate(() -> outcome(ask("k", 1))).limit(3))
        .containsExactly("503 run_1", "422 run_2", "422 run_2");
    assertThat(total(ann)).isOne();
  }

  @Test
  void aReadOrARefusalCostsNoWriteAndLeavesItsKeyFree() {
    banker = call -> bank.store().group("rates").get("gem", Long.class);
    long before = nextRevision();

    handler = request -> shop.service("bank").call("pay", null, JsonNode.class);
    assertThat(ask("k", 1).code()).isEqualTo(200);
    handler =
        request ->
            own(request)
                .update(
                    "gems",
                    Long.class,
                    gems -> {
                      throw TactusException.refused("too_poor", "No gem.");
                    });
    assertThat(outcome(ask("k", 2))).isEqualTo("422 too_poor");
    assertThat(nextRevision()).isEqualTo(before + 1);

    handler = request -> own(request).compareAndSet("gems", 99, 1);
    assertThat(outcome(ask("k", 3))).isEqualTo("false");
    handler = request -> own(request).increment("gems", 1);
    assertThat(outcome(ask("k", 4))).isEqualTo("1");
  }

  @Test
  void aKeyedRequestKeepsItsPlaceAndItsWritesKeepTheirOrder() {
    handler =
        request -> {
          seen.add(request.data().asInt());
          own(request).put("last", request.data());
          return own(request).get("last", Integer.class);
        };

    List<Integer> sent =
        List.of(
            ann.send(SHOP, ASK, null, "a", 1),
            ann.send(SHOP, ASK, 2),
            ann.send(SHOP, ASK, null, "b", 3));

    assertThat(sent).map(index -> outcome(ann.await(index))).containsExactly("1", "2", "3");
    assertThat(seen).containsExactly(1, 2, 3);
  }

  @Test
  void aHandlerThatAnswersAndExitsIsHeard() {
    handler =
        request -> {
          own(request).increment("gems", 1);
          shop.exit();
          return completedStage("bye");
        };

    assertThat(outcome(ask("k", 1))).isEqualTo("\"bye\"");
  }

  @Test
  void aRequestThatChangesThingsOnlyThroughACallIsKeptToo() {
    banker = call -> bank.store().group("bank").increment("gems", call.data().price());
    handler =
        request ->
            shop.service("bank")
                .call("pay", new Order("", request.data().asLong()), Long.class)
                .thenApply(sum -> sum + " in run " + runs);

    assertThat(Stream.of(1, 5, 1).map(price -> outcome(ask("k", price))))
        .containsExactly("\"1 in run 1\"", "409 key_reused", "\"1 in run 1\"");
  }

  @Test
  void aPrizeIsPaidOnceWhereverTheNodeDies() {
    handler = request -> drawAPrize(own(request)).thenCompose(one -> drawAPrize(own(request)));

    crashAtEachStep(
        player -> {},
        player -> {
          assertThat(ask("k", 1).code()).isEqualTo(200);
          assertThat(total(player)).isEqualTo(2);
        });
  }

  @Test
  void aPrizeThatIsDrawnAgainLaterInTheRunStillCountsOnce() {
    List<List<String>> draws = List.of(List.of("sword"), List.of("axe", "sword", "bow"));
    handler =
        request ->
            Stages.inTurn(draws.get(runs - 1), prize -> own(request).increment(prize, 1))
                .thenCompose(paid -> runs == 1 ? failedStage(Failures.gone()) : completedStage(0));

    assertThat(outcome(ask("k", 1))).isEqualTo("503 gone");
    assertThat(outcome(ask("k", 1))).isEqualTo("0");

    assertThat(total(ann)).isEqualTo(3);
  }

  @Test
  void aPurchaseThatReadsFirstIsNeverRefusedAsTooPoorWhereverTheNodeDies() {
    handler =
        request ->
            own(request)
                .getStored("gems", Long.class)
                .thenCompose(
                    gems -> {
                      if (gems.isEmpty()) {
                        throw TactusException.refused("too_poor", "No gem.");
                      }
                      return own(request)
                          .write(List.of(Write.delete("gems").ifRevision(gems.get().revision())));
                    })
                .thenCompose(paid -> own(request).increment("swords", 10));

    crashAtEachStep(
        player -> inspect(store -> store.ofPlayer(player.player()).put("gems", 1)),
        player -> {
          assertThat(outcome(ask("k", 1))).isEqualTo("10");
          assertThat(total(player)).isEqualTo(10);
        });
  }

  @Test
  void otherDataGetsNoGoodsForAPriceThatAnotherServiceTookWhereverTheNodeDies() {
    banker =
        call -> bank.store().ofPlayer(call.data().item()).increment("gems", -call.data().price());
    handler =
        request ->
            shop.service("bank")
                .call("pay", new Order(request.player().id(), request.data().asLong()), Long.class)
                .thenCompose(left -> own(request).increment("goods", request.data().asLong()));

    crashAtEachStep(
        player -> {},
        player -> {
          assertThat(Stream.of(100, 1).map(price -> ask("k", price).code()))
              .containsExactlyInAnyOrder(200, 409);
          assertThat(total(player)).isZero();
        });
  }

  @Test
  void whatIsKeptIsHiddenFromTheGameAndIsErasedWithItsPlayer() {
    handler = request -> shop.store().group("guild").increment("gems", 1);
    ask("k", 1);

    assertThat(inspect(store -> store.players("", 10))).isEmpty();
    assertThat(inspect(store -> store.exportPlayer(ann.player())).toString())
        .doesNotContain("request");
    inspect(store -> store.erasePlayer(ann.player()));
    assertThat(ask("k", 2).code()).isEqualTo(200);
  }

  @Test
  void aRequestThatErasesItsOwnPlayerLeavesNothing() {
    handler = request -> shop.store().erasePlayer(request.player());

    assertThat(Stream.of(1, 2).map(data -> ask("k", data).code())).containsOnly(200);
  }

  @Test
  void anAnswerIsKeptForThirtyDays() {
    handler = request -> drawAPrize(own(request));
    ask("k", 1);

    node.crash(() -> node.stall(Duration.ofDays(30).minusMinutes(1)));
    ann = node.login("ann");
    assertThat(outcome(ask("k", 1))).isEqualTo("\"prize 1\"");
    node.crash(() -> node.stall(Duration.ofMinutes(2)));
    ann = node.login("ann");
    assertThat(outcome(ask("k", 1))).isEqualTo("\"prize 2\"");
  }

  @Test
  void anAnswerPastItsSizeIsNotKeptButStillStopsARepeat() {
    handler = request -> own(request).increment("gems", 1).thenApply(sum -> "x".repeat(512 << 10));

    assertThat(ask("k", 1).code()).isEqualTo(200);

    assertThat(outcome(ask("k", 1))).isEqualTo("409 answer_too_large");
    assertThat(runs).isOne();
  }

  @Test
  void writesPastThoseThatAreRecordedStillHaveTheirKeys() {
    handler =
        request ->
            Stages.all(
                    IntStream.range(0, 150)
                        .mapToObj(item -> own(request).increment("item " + item, 1))
                        .toList())
                .thenCompose(paid -> runs == 1 ? failedStage(Failures.gone()) : completedStage(0));

    assertThat(Stream.generate(() -> ask("k", 1).code()).limit(2)).containsExactly(503, 200);

    assertThat(total(ann)).isEqualTo(150);
  }

  @ParameterizedTest
  @ValueSource(strings = {"publish", "after", "every", "post", "launch", "fetch", "late timer"})
  void workThatIsHandedOnIsAChangeAlsoAfterARestart(String how) {
    handler =
        request -> {
          Duration soon = Duration.ofMillis(50);
          switch (how) {
            case "publish" -> shop.publish("earn", 1);
            case "after" -> shop.timers().after(soon, () -> {});
            case "every" -> shop.timers().every(soon, () -> {});
            case "post" -> shop.post(() -> {});
            case "launch" -> shop.launch("worker");
            case "fetch" -> shop.fetch(HttpRequest.of("POST", "http://127.0.0.1/receipts"));
            default -> {
              request.reply(runs);
              shop.timers().after(soon, () -> {});
            }
          }
          return completedStage(runs);
        };
    ask("k", 1);
    node.settle();

    restart();

    assertThat(outcome(ask("k", 1))).isEqualTo("1");
  }

  @Test
  void aTimerThatOnlyDelaysAReadOrIsCancelledCostsNoWrite() {
    handler =
        request -> {
          long limit = shop.timers().after(Duration.ofSeconds(5), () -> {});
          return after(1).thenApply(later -> shop.timers().cancel(limit));
        };
    long before = nextRevision();

    assertThat(outcome(ask("k", 1))).isEqualTo("true");

    assertThat(nextRevision()).isEqualTo(before + 1);
  }

  @Test
  void aChangeToAServicesFieldsIsRememberedForTenMinutesWithNoWrite() {
    handler = request -> completedStage(runs);
    long before = nextRevision();

    assertThat(Stream.of(1, 2, 1).map(data -> outcome(ask("k", data))))
        .containsExactly("1", "2", "1");
    assertThat(nextRevision()).isEqualTo(before + 1);
    node.advance(Duration.ofMinutes(9));
    assertThat(outcome(ask("k", 1))).isEqualTo("1");
    node.advance(Duration.ofMinutes(1));
    assertThat(outcome(ask("k", 1))).isEqualTo("3");
  }

  /** Each round has a player of its own, whose request under the key {@code k} is cut short. */
  private void crashAtEachStep(Consumer<TestClient> before, Consumer<TestClient> after) {
    for (int steps = 0; steps < MOST_STEPS; steps++) {
      ann = node.login("player " + steps);
      before.accept(ann);
      node.settle();
      int index = ann.send(SHOP, ASK, null, "k", 1);
      IntStream.range(0, steps).forEach(step -> node.step());
      node.crash();
      boolean wasAnswered = ann.isAnswered(index);
      ann = node.login("player " + steps);
      after.accept(ann);
      if (wasAnswered) {
        return;
      }
    }
    throw new AssertionError("the request takes more steps");
  }

  /** No two draws give the same prize. */
  private CompletionStage<String> drawAPrize(Group bag) {
    seen.add("a draw");
    String prize = "prize " + seen.size();
    return bag.increment(prize, 1).thenApply(count -> prize);
  }

  private CompletionStage<Void> after(int seconds) {
    CompletableFuture<Void> later = new CompletableFuture<>();
    shop.timers().after(Duration.ofSeconds(seconds), () -> later.complete(null));
    return later;
  }

  private Group own(Request<?> request) {
    return shop.store().ofPlayer(request.player());
  }

  private Reply ask(String key, Object data) {
    return ann.request(SHOP, ASK, data, key);
  }

  private void restart() {
    node.restart();
    ann = node.login("ann");
  }

  private JsonNode inspect(Function<Store, CompletionStage<?>> work) {
    inspection = work;
    return node.connect().request(SHOP, INSPECT, null, JsonNode.class);
  }

  /** The sum of a player's values. */
  private long total(TestClient player) {
    JsonNode keys = inspect(store -> store.exportPlayer(player.player())).at("/game/keys");
    return keys.valueStream().mapToLong(JsonNode::asLong).sum();
  }

  /** The SQLite store numbers all its changes in one sequence. */
  private long nextRevision() {
    return inspect(
            store -> {
              store.group("probe").put("probe", 1);
              return store.group("probe").getStored("probe", Long.class);
            })
        .path("revision")
        .asLong();
  }

  private static String outcome(Reply reply) {
    return reply.code() == 200
        ? reply.data(JsonNode.class).toString()
        : reply.code() + " " + reply.reason();
  }
}
