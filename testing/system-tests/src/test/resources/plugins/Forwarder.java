import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.*;
import dev.tactus.api.room.*;
import dev.tactus.api.service.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import org.pf4j.Extension;

/** Services that do on a chosen node whatever a test asks, and say on which node they run. */
@Extension
public final class Forwarder implements ServiceProvider, RoomProvider {
  private static final int NODE = Integer.parseInt(System.getenv("NODE"));

  record Forward(String service, String method, JsonNode data) {}

  record Viewing(String room, Player viewer) {}

  record Standing(int node, int visits) {}

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot("hub", Hub::new),
        ServiceType.onEachGameNode("branch", Branch::new),
        ServiceType.onDemand("temp", Temp::new));
  }

  /** A duel's answer depends on its node, so it could not be played again from a record. */
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("duel", Forwarder::duel).maxPlayers(2).unrecorded());
  }

  private static Room duel(RoomContext room) {
    room.answer(1, Void.class, (player, none) -> NODE);
    return new Room() {};
  }

  static final class Hub implements Service {
    private int visits;

    Hub(ServiceContext context) {
      context.route(8, 3, Void.class, request -> request.reply(new Standing(NODE, ++visits)));
      context.route(
          8,
          4,
          Void.class,
          request ->
              request.replyWith(
                  context.store().group(request.player().id()).increment("coins", 1)));
      context.route(8, 5, Void.class, Call::reply);
      context.httpRoute("POST", "/hook", Hub::hook);
      context.on("register", String.class, call -> register(context, call));
      context
          .players()
          .gate(
              login ->
                  CompletableFuture.completedStage(
                      login.client().equals("old")
                          ? Verdict.refuse("too_old", "Update.")
                          : Verdict.ALLOW));
      context.plugin().log().info("The hub is open");
    }

    private static void register(ServiceContext context, Call<String> call) {
      try {
        context.register(call.data());
        call.reply("registered");
      } catch (IllegalStateException taken) {
        call.reply(taken.getMessage());
      }
    }

    private static void hook(Call<HttpRequest> call) {
      HttpRequest request = call.data();
      call.reply(
          HttpResponse.of(201, request.query("q").orElse("") + " " + request.text())
              .withHeaders(Map.of("X-Seen", request.headers().get("x-sign"))));
    }
  }

  static final class Branch implements Service {
    private final ServiceContext context;
    private final List<String> diary = new ArrayList<>();

    Branch(ServiceContext context) {
      this.context = context;
      context.register("branch-" + NODE);
      context.route(8, 1, Forward.class, this::run);
      context.route(8, 2, Void.class, request -> request.reply(NODE));
      context.subscribe("news", String.class, news -> diary.add("news " + news));
      context.onEvent(
          Event.PlayerOnline.class, event -> diary.add("online " + event.player().id()));
      context.onEvent(
          Event.PlayerOffline.class, event -> diary.add("offline " + event.player().id()));
      context.onEvent(Event.NodeUp.class, event -> diary.add("up " + event.node().id()));
      context.onEvent(Event.NodeDown.class, event -> diary.add("down " + event.node().id()));

      context.on("forward", Forward.class, this::run);
      context.on("count", String.class, this::count);
      context.on("stop", Long.class, this::stop);

      context.on("playback", Viewing.class, this::playback);
      context.on("diary", String.class, call -> call.reply(diary));
      context.on("nodes", String.class, call -> call.reply(context.nodes()));
      context.on("refuse", String.class, call -> call.refuse("no_way", "No."));
      context.on("hold", String.class, call -> context.plugin().log().info("A call is held"));
      context.on("launch", String.class, call -> call.reply(context.launch("temp").handle()));
      context.on(
          "close",
          String.class,
          call -> call.replyWith(context.rooms().room(call.data()).close("time")));
      context.on(
          "getOrCreate",
          String.class,
          call ->
              call.replyWith(
                  context.rooms().getOrCreate("plain", call.data(), null).thenApply(RoomRef::id)));
      task("note", diary::add);
      task("throw", Integer::parseInt);
      task("publish", news -> context.publish("news", news));
      task("push", id -> context.players().push(new Player(id), 8, 9, "for you"));
      task("pushToAll", text -> context.players().pushToAll(8, 9, text));
      task("kick", id -> context.players().kick(new Player(id), "cheating"));
    }

    private void task(String method, java.util.function.Consumer<String> work) {
      context.on(
          method,
          String.class,
          call -> {
            work.accept(call.data());
            call.reply();
          });
    }

    private void run(Call<Forward> call) {
      Forward forward = call.data();
      call.replyWith(
          context.service(forward.service()).call(forward.method(), forward.data(), JsonNode.class));
    }

    private void count(Call<String> call) {
      ServiceRef listener = context.service(call.data());
      for (int i = 0; i < 1000; i += 2) {
        listener.send("note", "count " + i);
        listener.call("note", "count " + (i + 1), Void.class);
      }
      call.replyWith(listener.call("diary", "", JsonNode.class));
    }

    private void stop(Call<Long> call) {
      ServiceRef service = context.service(call.data());
      context.watch(service, () -> call.reply("ended"));
      service.stop();
    }

    private void playback(Call<Viewing> call) {
      Player viewer = call.data().viewer();
      call.replyWith(context.rooms().playback(call.data().room(), viewer, viewer));
    }
  }

  record Temp(ServiceContext context) implements Service {
    @Override
    public void onStop() {
      context.plugin().log().info("The temp has stopped");
    }
  }

  @Extension
  public static final class Bouncer implements RequestFilter {
    @Override
    public Verdict check(Incoming request) {
      boolean isBanned = request.type() == 8 && request.action() == 5;
      return isBanned ? Verdict.refuse("banned", "Not you.") : Verdict.ALLOW;
    }
  }
}
