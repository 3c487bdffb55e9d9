package cards;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.api.PluginContext;
import dev.tactus.api.Secret;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.beans.Introspector;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.ListResourceBundle;
import java.util.ResourceBundle;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.pf4j.Extension;

/**
 * A game with a library, settings and an asset. A room's action 1 names all three, and 2 ends it.
 * Route 7/40 has the habits that could keep a generation in memory.
 */
@Extension
public final class Cards implements ServiceProvider, RoomProvider {
  private static final ThreadLocal<List<Card>> HAND = ThreadLocal.withInitial(ArrayList::new);
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  record Settings(String table, Path deck, @Secret String token) {}

  public record Card(String name, int cost) {
    public Card {
      if (cost < 0) {
        throw new IllegalArgumentException("a cost is 0 or more");
      }
    }
  }

  public static final class Texts extends ListResourceBundle {
    @Override
    protected Object[][] getContents() {
      return new Object[][] {{"title", "Cards"}};
    }
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    Settings settings = plugin.config(Settings.class);
    HAND.get().add(new Card("joker", 0));
    return List.of(
        RoomType.of(
                "deal",
                room -> {
                  Card top = room.asset("deck", Card[].class)[0];
                  room.answer(
                      1,
                      Void.class,
                      (player, none) ->
                          String.join(" ", lib.Words.word(), settings.table(), top.name()));
                  room.on(2, Void.class, (player, none) -> room.finish());
                  return new Room() {};
                })
            .asset("deck", settings.deck(), Card[].class));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot(
            "habits",
            context -> {
              context.publicRoute(
                  7,
                  40,
                  Void.class,
                  request -> {
                    HAND.get().add(new Card("ace", 1));
                    request.replyWith(context.blocking(Cards::habits));
                  });
              return new Service() {};
            }));
  }

  private static String habits() throws Exception {
    HAND.get().add(new ObjectMapper().readValue("{\"name\": \"ace\", \"cost\": 1}", Card.class));
    HTTP.version();
    Executors.newScheduledThreadPool(1).scheduleAtFixedRate(HAND::get, 0, 1, TimeUnit.SECONDS);
    new Timer().schedule(new TimerTask() {
      @Override
      public void run() {}
    }, 0, 100);
    new Thread(() -> {
      try {
        Thread.sleep(Long.MAX_VALUE);
      } catch (InterruptedException stopped) {
        HAND.remove();
      }
    }).start();
    Runtime.getRuntime().addShutdownHook(new Thread(HAND::remove));
    Introspector.getBeanInfo(Card.class);
    DriverManager.getDriver("jdbc:words");
    try (InputStream defaults = Cards.class.getResource("/defaults.yaml").openStream()) {
      defaults.readAllBytes();
    }
    return ResourceBundle.getBundle("cards.Cards$Texts").getString("title");
  }
}
