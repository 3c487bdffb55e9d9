package dev.tactus.example.arena;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One match: it seats players and bots, passes on their inputs, and ends on time. */
final class Arena implements Room {
  static final int STEER = 1;
  static final int DASH = 2;
  static final int RENAME = 3;

  private static final int FULL_SECONDS = 120;
  private static final int NAME_LENGTH = 16;
  private static final Duration MAX_REWIND = Duration.ofMillis(600);

  /**
   * Both may be left out.
   *
   * @param bots how many a lone player meets; each further player replaces one
   */
  record Options(Integer seconds, Integer bots) {
    Options {
      seconds = requireNonNullElse(seconds, FULL_SECONDS);
      bots = requireNonNullElse(bots, 3);
      require(seconds >= 1 && seconds <= FULL_SECONDS, "seconds must be from 1 to " + FULL_SECONDS);
      require(bots >= 0 && bots < World.SLOTS, "bots must be from 0 to " + (World.SLOTS - 1));
    }
  }

  record Pilot(String name) {
    Pilot {
      name = name == null || name.isBlank() ? "Pilot" : name.strip();
      require(
          name.codePointCount(0, name.length()) <= NAME_LENGTH
              && name.chars().noneMatch(Character::isISOControl),
          "name must be up to " + NAME_LENGTH + " printable characters");
    }
  }

  /** A direction, where a length of 1 is full thrust, or a place on the field. */
  record Point(double x, double y) {
    Point {
      require(Double.isFinite(x) && Double.isFinite(y), "x and y must be finite");
    }
  }

  /** What a player does in one tick. */
  record Input(Point steer, boolean dash, @Nullable Point shootAt) {
    Input {
      steer = requireNonNullElse(steer, new Point(0, 0));
    }
  }

  record Score(@Nullable Player player, String name, int score) {}

  /** Highest first. */
  record Outcome(List<Score> scores) {}

  private final RoomContext room;
  private final Options options;
  private World world = new World();

  Arena(RoomContext room, Options options) {
    this.room = room;
    this.options = options;
    world.ticksLeft = options.seconds() * World.HERTZ;
    room.onInput(Input.class, this::play);
    room.rewind(MAX_REWIND);
    room.on(STEER, Point.class, (player, to) -> world.shipOf(player).steer(to.x(), to.y()));
    room.on(DASH, Void.class, (player, none) -> world.shipOf(player).dash());
    room.on(RENAME, Pilot.class, (player, pilot) -> world.shipOf(player).name = pilot.name());
    room.state(() -> View.of(world));
    room.snapshots(Duration.ofSeconds(5), World.class, () -> world, saved -> world = saved);
  }

  @Override
  public void onJoin(Player player) {
    Bots.fill(world, botsWanted(), room.random());
    world.launch(player, room.seat(player, Pilot.class).name(), room.random());
  }

  @Override
  public void onDrop(Player player) {
    world.shipOf(player).park();
  }

  @Override
  public void onReconnect(Player player) {
    world.shipOf(player).away = false;
  }

  @Override
  public void onLeave(Player player) {
    world.ships.values().removeIf(ship -> player.equals(ship.player));
    Bots.fill(world, botsWanted(), room.random());
  }

  @Override
  public void onTick() {
    Bots.fly(world, room.random());
    world.step(room.random());
    if (world.ticksLeft == options.seconds() * World.HERTZ / 8) {
      room.lock(true); // A newcomer is better off in a fresh match.
    }
    if (world.ticksLeft == 0) {
      room.finish(outcome());
    }
  }

  private void play(Player player, Input input) {
    Ship ship = world.shipOf(player);
    if (ship.away) {
      return;
    }
    if (input.shootAt() != null && ship.canShoot()) {
      // The shot is judged by where the others were on this player's screen.
      world.shoot(ship, input.shootAt(), room.seenBy(player, View.class), room.random());
    }
    ship.fly(input);
  }

  private int botsWanted() {
    int players = room.players().size();
    return players == 0 ? 0 : Math.max(0, options.bots() + 1 - players);
  }

  private Outcome outcome() {
    return new Outcome(
        world.ships.values().stream()
            .map(ship -> new Score(ship.player, ship.name, ship.score))
            .sorted(Comparator.comparingInt(Score::score).reversed())
            .toList());
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
