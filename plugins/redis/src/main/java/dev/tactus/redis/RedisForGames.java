package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.PluginContext;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.api.service.ServiceType;
import dev.tactus.spi.lua.LuaArguments;
import dev.tactus.spi.lua.LuaBinding;
import dev.tactus.spi.lua.LuaModule;
import dev.tactus.spi.lua.LuaValue;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Plain commands and channels: the service {@code redis/client} for Java, and the module {@code
 * redis} for Lua.
 */
@Extension
public final class RedisForGames implements ServiceProvider, LuaBinding {
  /**
   * Asks for each message to go to the service with this handle, as a {@link Heard} for {@code
   * method}.
   */
  record Subscription(@Nullable String channel, long service, @Nullable String method) {}

  record Heard(String channel, String message) {}

  private final Pipeline pipeline;
  private final Channels channels;

  /** Starts no thread and connects to nothing until a game asks. */
  public RedisForGames(PluginContext plugin) {
    Settings settings = plugin.config(Settings.class);
    pipeline =
        new Pipeline("games", new LazyPrimaries(settings, plugin.log()), settings, plugin.log());
    channels = new Channels(settings, plugin.log(), task -> Threads.daemon("redis-channels", task));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.onEveryNode("client", Client::new));
  }

  @Override
  public String module() {
    return "redis";
  }

  @Override
  public void define(LuaModule module, ServiceContext context) {
    ServiceRef self = context.service(context.handle());
    module.async(
        "call",
        arguments ->
            send(
                IntStream.rangeClosed(1, arguments.count())
                    .mapToObj(at -> word(arguments, at))
                    .toList()));
    module.async(
        "publish",
        arguments ->
            send(List.of("PUBLISH".getBytes(UTF_8), word(arguments, 1), word(arguments, 2))));
    module.async(
        "subscribe",
        arguments ->
            channels.subscribe(
                arguments.get(1, String.class), self, arguments.listener(2)::accept));
    module.procedure(
        "unsubscribe",
        arguments -> channels.unsubscribe(arguments.get(1, String.class), context.handle()));
  }

  private CompletionStage<@Nullable Object> send(List<byte[]> words) {
    Request request = PlainCommand.of(words);
    pipeline.submit(List.of(request));
    return request
        .reply(RequestFailure::toTactusException)
        .thenApply(RedisForGames::withErrorsAsText);
  }

  /** A script may return an error inside a list, which Jedis gives as an exception object. */
  private static @Nullable Object withErrorsAsText(@Nullable Object reply) {
    if (reply instanceof List<?> items) {
      return items.stream().map(RedisForGames::withErrorsAsText).toList();
    }
    return reply instanceof JedisDataException error ? error.getMessage() : reply;
  }

  private static byte[] word(LuaArguments arguments, int position) {
    JsonNode value = arguments.get(position, LuaValue.class).tree();
    return value.isNumber() ? word(value) : arguments.get(position, byte[].class);
  }

  private static byte[] word(JsonNode value) {
    if (!value.isTextual() && !value.isNumber()) {
      throw PlainCommand.refusal("A command's words are strings and numbers.");
    }
    return value.asText().getBytes(UTF_8);
  }

  private static @Nullable Object asText(@Nullable Object reply) {
    if (reply instanceof List<?> items) {
      return items.stream().map(RedisForGames::asText).toList();
    }
    return reply instanceof byte[] bytes ? new String(bytes, UTF_8) : reply;
  }

  private final class Client implements Service {
    private final ServiceContext context;

    Client(ServiceContext context) {
      this.context = context;
      context.on("command", JsonNode.class, this::command);
      context.on("subscribe", Subscription.class, this::subscribe);
      context.on(
          "unsubscribe",
          Subscription.class,
          call -> {
            channels.unsubscribe(required("channel", call.data().channel()), call.data().service());
            call.reply();
          });
    }

    private void command(Call<JsonNode> call) {
      if (!call.data().isArray()) {
        throw PlainCommand.refusal("A command is a list of words.");
      }
      call.replyWith(
          send(call.data().valueStream().map(RedisForGames::word).toList())
              .thenApply(RedisForGames::asText));
    }

    private void subscribe(Call<Subscription> call) {
      String channel = required("channel", call.data().channel());
      String method = required("method", call.data().method());
      ServiceRef listener = context.service(call.data().service());
      if (!listener.isAlive()) {
        throw PlainCommand.refusal(
            "A subscription's service is the handle of one that is running.");
      }
      call.replyWith(
          channels.subscribe(
              channel,
              listener,
              message -> listener.send(method, new Heard(channel, new String(message, UTF_8)))));
    }

    private static String required(String field, @Nullable String value) {
      if (value == null || value.isEmpty()) {
        throw PlainCommand.refusal("A subscription needs a " + field + ".");
      }
      return value;
    }

    @Override
    public void onStop() {
      channels.close();
      pipeline.shutDown();
    }
  }
}
