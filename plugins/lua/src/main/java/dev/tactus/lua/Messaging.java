package dev.tactus.lua;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.ReplyHandler;
import dev.tactus.lua.vm.Vm;
import dev.tactus.spi.lua.LuaValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One Lua service's messages: packets among Lua services, and methods with data for all others. */
record Messaging(LuaEnvironment environment, ServiceContext context) {
  /** Passes each message for this service to {@code vm}, with the event that delivers it. */
  void deliverTo(BiConsumer<Call<?>, Consumer<Vm>> vm) {
    context.on(
        Packet.METHOD,
        Packet.class,
        call -> {
          Packet packet = call.data();
          ReplyHandler replyHandler =
              packet.isCall() ? replyHandlerOf(call, Packet.Answer::new) : null;
          vm.accept(
              call,
              alive ->
                  alive.message(
                      packet.protocol(),
                      packet.session(),
                      packet.source(),
                      replyHandler,
                      packet.bytes()));
        });
    context.onOther(
        (method, call) -> {
          ReplyHandler replyHandler =
              replyHandlerOf(
                  call,
                  bytes ->
                      Packed.read(bytes).stream()
                          .findFirst()
                          .filter(value -> !value.isNull())
                          .map(LuaValue::new)
                          .orElse(null));
          vm.accept(
              call,
              alive ->
                  alive.message(Packet.LUA, 0, 0, replyHandler, Packed.of(method, call.data())));
        });
  }

  private static ReplyHandler replyHandlerOf(
      Call<?> call, Function<ByteString, @Nullable Object> convert) {
    return new ReplyHandler() {
      @Override
      public void reply(ByteString packed) {
        try {
          call.reply(convert.apply(packed));
        } catch (IllegalArgumentException unfit) {
          call.fail(unfit);
        }
      }

      @Override
      public void fail(RuntimeException failure) {
        call.fail(failure);
      }
    };
  }

  void send(long to, Packet packet) {
    if (environment.registry.isLuaService(to)) {
      context.service(to).send(Packet.METHOD, packet);
    } else if (packet.protocol() == Packet.LUA && context.service(to).isAlive()) {
      sendData(context.service(to), packet.bytes());
    }
  }

  /** Sends a packed method and one value, which any service on any node can read. */
  boolean sendData(ServiceRef to, ByteString packed) {
    List<JsonNode> values = methodAndData(packed);
    return to.send(values.get(0).textValue(), dataOf(values));
  }

  /** As {@link #sendData}, and gives the packed reply. */
  CompletionStage<ByteString> callWithData(ServiceRef callee, ByteString packed) {
    List<JsonNode> values = methodAndData(packed);
    return call(callee, values.get(0).textValue(), dataOf(values), JsonNode.class)
        .thenApply(reply -> Packed.of(reply));
  }

  CompletionStage<ByteString> call(long to, Packet packet) {
    ServiceRef callee = context.service(to);
    if (environment.registry.isLuaService(to)) {
      return call(callee, Packet.METHOD, packet, Packet.Answer.class)
          .thenApply(Packet.Answer::bytes);
    } else if (packet.protocol() != Packet.LUA || !callee.isAlive()) {
      return failedFuture(new TactusException(503, "no_service", "There is no such service."));
    }
    try {
      return callWithData(callee, packet.bytes());
    } catch (IllegalArgumentException unfit) {
      return failedFuture(unfit);
    }
  }

  private <R> CompletionStage<R> call(
      ServiceRef callee, String method, @Nullable Object data, Class<R> replyType) {
    Optional<Duration> deadline = environment.process.callDeadline();
    return deadline.isPresent()
        ? callee.call(method, data, replyType, deadline.get())
        : callee.call(method, data, replyType);
  }

  private static List<JsonNode> methodAndData(ByteString packed) {
    List<JsonNode> values = Packed.read(packed);
    if (values.isEmpty() || values.size() > 2 || !values.get(0).isTextual()) {
      throw new IllegalArgumentException(
          "send a method's name and at most one value to a keyed service, a Java service or a service"
              + " on another node");
    }
    return values;
  }

  private static @Nullable LuaValue dataOf(List<JsonNode> values) {
    return values.size() < 2 || values.get(1).isNull() ? null : new LuaValue(values.get(1));
  }
}
