package dev.tactus.bench.plugin;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

/**
 * A game whose author has never heard of replays. Each move gets a roll that depends on chance, the
 * wall clock and the order of hash collections, and the last move wins its roll as a prize.
 */
public final class CarelessRoom implements Room {
  public static final int MOVE = 1;
  private static final int MOVES = 40;
  private static final int MOST_ROCKS = 10;

  /** {@code place} counts the match's moves from 0, and {@code number} is what the player sent. */
  public record Move(int place, int number, int roll) {}

  record Outcome(Player winner, int prize, List<Move> moves) {}

  enum Ore {
    TIN,
    IRON,
    GOLD,
    COAL
  }

  /** It has no {@code hashCode}. */
  static final class Rock {
    public int weight = (int) (Math.random() * 100);
  }

  static final class World {
    public List<Move> moves = new ArrayList<>();
    public Set<Rock> rocks = new HashSet<>();
    public Map<Ore, Integer> mined = new HashMap<>();
    public long drift;
  }

  private World world = new World();

  CarelessRoom(RoomContext room, boolean hasSnapshots) {
    if (hasSnapshots) {
      room.snapshots(Duration.ofMillis(500), World.class, () -> world, saved -> world = saved);
    }
    room.state(() -> List.of(world.moves.size(), world.drift));
    room.answer(
        MOVE,
        Integer.class,
        (player, number) -> {
          Move move = new Move(world.moves.size(), number, roll());
          world.moves.add(move);
          if (world.moves.size() == MOVES) {
            room.finish(new Outcome(player, move.roll(), world.moves));
          }
          return move;
        });
  }

  @Override
  public void onTick() {
    world.drift += new Random().nextInt(3) + System.nanoTime() % 2;
  }

  private int roll() {
    world.rocks.add(new Rock());
    Rock first = world.rocks.iterator().next();
    if (world.rocks.size() > MOST_ROCKS) {
      world.rocks.remove(first);
    }
    List<Ore> ores = new ArrayList<>(Set.of(Ore.values()));
    world.mined.merge(ores.get(new Random().nextInt(ores.size())), first.weight, Integer::sum);
    Collections.shuffle(ores);
    String all =
        world.mined + " " + ores + UUID.randomUUID() + Instant.now() + System.currentTimeMillis();
    return 1 + Math.floorMod(all.hashCode() + world.drift, 100);
  }
}
