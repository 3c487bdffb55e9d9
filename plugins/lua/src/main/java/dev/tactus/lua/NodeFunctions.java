package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.Verdict;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.api.service.Request;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Callback;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Packed;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The modules {@code node} and {@code rooms}: a service's routes, players, events and HTTP. */
record NodeFunctions(ServiceContext context, Map<String, String> secrets) {
  private record Asked(
      @Nullable Player player, JsonNode data, @Nullable String key, String address) {}

  private record Received(
      String method,
      String path,
      @Nullable String query,
      Map<String, String> headers,
      @SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
          byte[] body) {}

  private record Fetch(
      String url,
      @Nullable String method,
      @Nullable Map<String, String> headers,
      @Nullable Double timeout) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Fetched(int status, Map<String, String> headers, byte[] body) {}

  void defineNode(Functions.Module module) {
    module.does(
        "route",
        given ->
            context.route(
                given.small(1), given.small(2), JsonNode.class, answerBy(given.callback(3))));
    module.does(
        "public_route",
        given ->
            context.publicRoute(
                given.small(1), given.small(2), JsonNode.class, answerBy(given.callback(3))));
    module.does(
        "http_route",
        given -> context.httpRoute(given.text(1), given.text(2), serveBy(given.callback(3))));
    module.awaits("fetch", this::fetch);
    module.does(
        "push",
        given ->
            context.players().push(given.player(1), given.small(2), given.small(3), given.data(4)));
    module.does(
        "push_to_all",
        given -> context.players().pushToAll(given.small(1), given.small(2), given.data(3)));
    module.does("kick", given -> context.players().kick(given.player(1), given.text(2)));
    module.does("gate", given -> gate(given.callback(1)));
    module.does(
        "hand_over", given -> handOver(given.text(1), given.callback(2), given.callback(3)));
    module.does("subscribe", given -> subscribe(given.text(1), given.callback(2)));
    module.does("unsubscribe", given -> context.unsubscribe(given.text(1)));
    module.does("publish", given -> context.publish(given.text(1), given.data(2)));
    module.does("on_event", given -> onEvent(given.text(1), given.callback(2)));
    module.gives("now", given -> (double) context.now().toEpochMilli() / 1000);
    module.gives("secret", given -> secrets.get(given.text(1)));
  }

  private void handOver(String key, Callback save, Callback restore) {
    Supplier<Object> saved =
        () -> requireNonNullElse(save.runAtOnce().data(1), NullNode.getInstance());
    context.handOver(key, Object.class, saved, restore::runAtOnce);
  }

  private static Consumer<Request<JsonNode>> answerBy(Callback handler) {
    return request -> {
      Asked asked =
          new Asked(
              request.isLoggedIn() ? request.player() : null,
              request.data(),
              request.key().orElse(null),
              request.connection().address());
      request.replyWith(handler.ask(asked).thenApply(results -> results.data(1)));
    };
  }

  private static Consumer<Call<HttpRequest>> serveBy(Callback handler) {
    return call -> {
      HttpRequest request = call.data();
      Received received =
          new Received(
              request.method(),
              request.uri().getPath(),
              request.uri().getRawQuery(),
              lowerCased(request.headers()),
              request.body());
      call.replyWith(handler.ask(received).thenApply(NodeFunctions::responseOf));
    };
  }

  /** From a body, a status and headers. A body that is no string goes as JSON. */
  private static HttpResponse responseOf(Arguments results) {
    boolean isJson = !results.isNil(1) && !results.isString(1);
    byte[] body =
        isJson
            ? String.valueOf(results.data(1)).getBytes(UTF_8)
            : results.optional(1, byte[].class).orElse(new byte[0]);
    Map<String, String> headers = new HashMap<>();
    results
        .optional(3, JsonNode.class)
        .ifPresent(given -> given.forEachEntry((name, value) -> headers.put(name, value.asText())));
    return HttpResponse.of(results.optional(2, Integer.class).orElse(200), body)
        .withHeaders(
            Map.of("Content-Type", isJson ? "application/json" : "text/plain; charset=utf-8"))
        .withHeaders(headers);
  }

  private CompletionStage<Fetched> fetch(Arguments given) {
    Fetch wanted = given.get(1, Fetch.class);
    Optional<byte[]> body = given.optional(2, byte[].class);
    HttpRequest request =
        HttpRequest.of(
                requireNonNullElse(wanted.method(), body.isPresent() ? "POST" : "GET"),
                requireNonNull(wanted.url(), "it needs a url"))
            .withHeaders(requireNonNullElse(wanted.headers(), Map.of()))
            .withBody(body.orElse(new byte[0]));
    return context
        .fetch(
            wanted.timeout() == null
                ? request
                : request.withTimeout(Arguments.durationOf(wanted.timeout())))
        .thenApply(
            response ->
                new Fetched(response.status(), lowerCased(response.headers()), response.body()));
  }

  private static Map<String, String> lowerCased(Map<String, String> headers) {
    return headers.entrySet().stream()
        .collect(
            Collectors.toMap(
                header -> header.getKey().toLowerCase(Locale.ROOT), Map.Entry::getValue));
  }

  private void gate(Callback decide) {
    context
        .players()
        .gate(
            login ->
                decide
                    .ask(login)
                    .thenApply(passed -> Verdict.ALLOW)
                    .exceptionallyCompose(
                        failure ->
                            failure.getCause() instanceof TactusException refusal
                                    && refusal.code() == 422
                                ? completedFuture(
                                    Verdict.refuse(refusal.reason(), refusal.getMessage()))
                                : failedFuture(failure)));
  }

  private void subscribe(String topic, Callback handler) {
    context.subscribe(topic, JsonNode.class, data -> handler.tell(Packed.of(data)));
  }

  private void onEvent(String name, Callback handler) {
    switch (name) {
      case "ready" -> context.onEvent(Event.Ready.class, event -> handler.tell(Packed.of()));
      case "tick" -> context.onTick(cycle -> handler.tell(Packed.of(cycle)));
      case "tick_over_quota" ->
          context.onEvent(
              Event.TickOverQuota.class,
              event ->
                  handler.tell(
                      Packed.of(event.cycle(), (double) event.duration().toNanos() / 1e9)));
      case "player_online" ->
          context.onEvent(
              Event.PlayerOnline.class, event -> handler.tell(Packed.of(event.player())));
      case "player_offline" ->
          context.onEvent(
              Event.PlayerOffline.class, event -> handler.tell(Packed.of(event.player())));
      case "player_resync" ->
          context.onEvent(
              Event.PlayerResync.class, event -> handler.tell(Packed.of(event.player())));
      default ->
          throw new IllegalArgumentException(
              "the events are ready, tick, tick_over_quota, player_online, player_offline,"
                  + " player_resync and stop");
    }
  }

  void defineRooms(Functions.Module module) {
    Rooms rooms = context.rooms();
    module.awaits(
        "create",
        given -> rooms.create(given.text(1), given.data(2)).thenApply(NodeFunctions::idAndCode));
    module.awaits(
        "create_private",
        given ->
            rooms.createPrivate(given.text(1), given.data(2)).thenApply(NodeFunctions::idAndCode));
    module.awaits(
        "get_or_create",
        given ->
            rooms
                .getOrCreate(given.text(1), given.text(2), given.data(3))
                .thenApply(NodeFunctions::idAndCode));
    module.awaits(
        "reserve", given -> rooms.room(given.text(1)).reserve(given.player(2), given.data(3)));
    module.awaits("send", given -> rooms.room(given.text(1)).send(given.text(2), given.data(3)));
    module.awaits("close", given -> rooms.room(given.text(1)).close(given.text(2)));
    module.awaits(
        "admit",
        given -> rooms.admit(given.text(1), given.data(2), given.player(3), given.data(4)));
    module.awaits(
        "playback",
        given ->
            rooms.playback(
                given.text(1),
                given.player(2),
                given.optional(3, Player.class).orElse(null),
                given.data(4)));
    module.awaits("list", given -> rooms.list(given.text(1)));
  }

  private static Functions.Results idAndCode(RoomRef room) {
    return new Functions.Results(Packed.of(room.id(), room.code()));
  }
}
