package dev.tactus.core.match;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.CallResult;
import dev.tactus.core.journal.Input;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.Encoded;
import dev.tactus.core.value.RawData;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a room does with its players' and services' messages. */
final class Handlers {
  private final Kind kind;
  private final Map<Integer, BiFunction<Player, RawData, ?>> byAction = new HashMap<>();
  private final Map<String, Consumer<ByteString>> byName = new HashMap<>();

  private final Map<String, Consumer<CallResult>> forResults = new HashMap<>(0);

  Handlers(Kind kind) {
    this.kind = kind;
  }

  <T> void add(int action, Class<T> type, BiFunction<Player, T, ?> handler) {
    DataType<T> dataType = kind.values().dataType(type);
    add(byAction, action, (player, data) -> handler.apply(player, dataType.read(data)));
  }

  <T> void add(String name, Class<T> type, Consumer<T> handler) {
    add(byName, name, data -> handler.accept(kind.read(data, type)));
  }

  void add(String name, Consumer<CallResult> handler) {
    add(forResults, name, handler);
  }

  Consumer<CallResult> forResult(String name) {
    return find(forResults, name);
  }

  void requireOneFor(String name) {
    Consumer<ByteString> unused = find(byName, name);
  }

  private <K, H> void add(Map<K, H> handlers, K key, H handler) {
    if (handlers.putIfAbsent(key, handler) != null) {
      throw new IllegalStateException(kind.name() + " already has a handler for " + key);
    }
  }

  @Nullable Encoded answer(Player player, Input.Say say) {
    BiFunction<Player, RawData, ?> handler = byAction.get(say.getAction());
    if (handler == null) {
      throw new TactusException(
          404, "no_route", "No route for type 1003, action " + say.getAction() + " in this room.");
    }
    Object answer = handler.apply(player, new RawData(say.getData(), say.getIsProtobuf()));
    if (answer instanceof CompletionStage) {
      throw new IllegalStateException("a room answers at once; send a later result as a push");
    }
    return kind.values().forClientsCanonically(answer);
  }

  void onMessage(Input.Letter message) {
    find(byName, message.getName()).accept(message.getData());
  }

  private <H> H find(Map<String, H> handlers, String name) {
    H handler = handlers.get(name);
    if (handler == null) {
      throw new TactusException(
          404, "no_method", kind.name() + " has no handler for '" + name + "'.");
    }
    return handler;
  }
}
