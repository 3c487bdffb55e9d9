package dev.tactus.simulation.game;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A match that writes down all that happens in it, pays a reward for each move, and finishes after
 * so many. It drops no repeated move itself, since the node must.
 */
final class TestRoom implements Room {
  static final String MOVE = "move ";
  static final String LETTER = "letter ";
  static final String LEFT = "left ";

  private static final Duration BELL_INTERVAL = Duration.ofSeconds(3);

  record Outcome(List<String> entries) {}

  private final RoomContext room;
  private final TestGame.Options options;
  private final int build;
  private final MatchChecks checks;
  private final List<String> entries = new ArrayList<>();
  private final Map<String, Long> inputs = new TreeMap<>();
  private long ticks;
  private long ticksSeen;

  TestRoom(RoomContext room, TestGame.Options options, int build, MatchChecks checks) {
    this.room = room;
    this.options = options;
    this.build = build;
    this.checks = checks;
    room.state(this::board);
    room.answer(TestGame.MOVE, String.class, this::move);
    room.onMessage("letter", String.class, text -> write(LETTER + text));
    room.onMessage("bell", Void.class, none -> write("bell"));
    room.onResult("paid", result -> {});
    room.schedule(BELL_INTERVAL, "bell", null);
    room.snapshots(Duration.ofSeconds(2), Board.class, this::board, this::restore);
  }

  static String rewardFor(String room, String move) {
    return "reward " + room + " " + move;
  }

  /** For a kind that ticks. */
  TestRoom withInputs() {
    room.rewind(Duration.ofSeconds(1), "ticks");
    room.onInput(Long.class, this::onInput);
    return this;
  }

  /** Each input's data is its own number. */
  private void onInput(Player player, long number) {
    checks.onInput(room.id(), inputs.merge(player.id(), 1L, Long::sum), number);
    ticksSeen += room.seenBy(player, Board.class).ticks();
  }

  private Board board() {
    return Board.of(options.name(), build, ticks, entries, inputs, ticksSeen);
  }

  private void restore(Board saved) {
    entries.addAll(saved.entries());
    ticks = saved.ticks();
    inputs.putAll(saved.inputs());
    ticksSeen = saved.ticksSeen();
  }

  private Board.Entry move(Player player, String name) {
    Board.Entry entry = write(MOVE + name);
    String reward = rewardFor(room.id(), entry.text());
    if (room.random().nextBoolean()) {
      room.store().group(PaymentChecks.GROUP).increment(reward, 1);
    } else {
      room.callThen(Bank.NAME, Bank.PAY, new TestGame.Payment(reward, ""), "paid");
    }
    if (entries.stream().filter(one -> one.startsWith(MOVE)).count() == options.moves()) {
      room.finish(new Outcome(entries));
    }
    return entry;
  }

  private Board.Entry write(String text) {
    Board.Entry entry = new Board.Entry(entries.size(), text);
    entries.add(text);
    room.broadcast(TestGame.ENTRY, entry);
    checks.onWritten(room.id(), entry);
    return entry;
  }

  @Override
  public void onTick() {
    ticks++;
  }

  @Override
  public void onLeave(Player player) {
    inputs.remove(player.id());
    write(LEFT + player.id());
  }

  @Override
  public void onClose(String reason) {
    checks.onClosing(room.id());
  }
}
