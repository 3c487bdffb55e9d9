package dev.tactus.store.contract;

import static dev.tactus.store.contract.Changes.delete;
import static dev.tactus.store.contract.Changes.ifRevision;
import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.lasting;
import static dev.tactus.store.contract.Changes.put;
import static dev.tactus.store.contract.Changes.update;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random operations on so few names that they collide, each compared with a {@link Model}. */
abstract class ModelChecks extends Checks {
  private static final int STEPS = 1500;
  private static final long DAY = Duration.ofDays(1).toMillis();

  private final Random random = new Random(0);
  private final Model model = new Model(rig::now);

  /** The highest revision that each key has had. */
  private final Map<Model.Slot, Long> revisions = new HashMap<>();

  ModelChecks(Supplier<StoreBackend> backends) {
    super(backends);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void everyAnswerIsTheModels(long seed) throws IOException {
    random.setSeed(seed);
    for (int step = 0; step < STEPS; step++) {
      try {
        step();
      } catch (AssertionError difference) {
        throw new AssertionError("seed " + seed + ", step " + step, difference);
      }
    }
  }

  private void step() throws IOException {
    String namespace = oneOf("game", "chat");
    Player player = new Player(name());
    GroupId group =
        new GroupId(namespace, oneOf(GroupId.Scope.PLAYER, GroupId.Scope.NAMED), name());
    int roll = random.nextInt(200);
    if (roll < 90) {
      checkWrite(group);
    } else if (roll < 140) {
      checkReads(group);
    } else if (roll < 170) {
      checkBoard(new GroupId(namespace, GroupId.Scope.LEADERBOARD, name()), player);
    } else if (roll < 180) {
      assertThat(done(store().export(player))).isEqualTo(model.export(player));
    } else if (roll < 196) {
      rig.advance(oneOf(1L, DAY - 1, DAY, 5 * DAY));
    } else if (roll < 199) {
      done(store().erase(player));
      model.erase(player);
    } else {
      rig.reopen();
    }
  }

  private void checkWrite(GroupId group) {
    List<Change> changes =
        new ArrayList<>(Stream.generate(this::change).limit(1L + random.nextInt(3)).toList());
    boolean holds = true;
    if (random.nextInt(3) == 0) {
      Change first = changes.get(0);
      long highest = revisions.getOrDefault(new Model.Slot(group, first.key()), 0L);
      long guess = oneOf(0L, highest, highest + 1);
      holds = guess == currentRevision(group, first.key());
      changes.set(0, ifRevision(guess, first));
    }
    String key = idempotencyKey();
    CompletionStage<Commit> actual = store().write(group, changes, key);

    Optional<Object> firstResult = model.firstResult(group, key);
    if (firstResult.isPresent() || !holds) {
      assertThat(done(actual)).isEqualTo(firstResult.orElse(Commit.REFUSED));
      return;
    }
    Optional<List<String>> results = model.write(group, changes);
    if (results.isEmpty()) {
      assertConflict(actual);
      return;
    }
    Commit commit = done(actual);
    assertThat(commit.entries()).extracting(Entry::json).isEqualTo(results.get());
    model.remember(group, key, commit);
    for (Entry entry : commit.entries()) {
      if (entry.revision() != 0) {
        Long last = revisions.put(new Model.Slot(group, entry.key()), entry.revision());
        assertThat(entry.revision()).isGreaterThan(requireNonNullElse(last, 0L));
      }
    }
  }

  private void checkReads(GroupId group) {
    String key = name();
    assertThat(done(store().read(group, key)))
        .isEqualTo(
            model.read(group, key).map(json -> new Entry(key, json, currentRevision(group, key))));
    String after = oneOf("", name());
    int limit = random.nextInt(5);
    assertThat(done(store().keys(group, after, limit))).isEqualTo(model.keys(group, after, limit));
    assertThat(done(store().groups(group.namespace(), group.scope(), after, limit)))
        .isEqualTo(model.groups(group.namespace(), group.scope(), after, limit));
  }

  private void checkBoard(GroupId board, Player player) {
    long points = random.nextInt(-3, 4);
    if (random.nextBoolean()) {
      assertThat(done(store().submitScore(board, player, points)))
          .isEqualTo(model.submitScore(board, player, points));
    } else {
      String key = idempotencyKey();
      assertThat(done(store().addScore(board, player, points, key)))
          .isEqualTo(model.addScore(board, player, points, key));
    }
    int count = random.nextInt(4);
    assertThat(done(store().top(board, count))).isEqualTo(model.top(board, count));
    assertThat(done(store().around(board, player, count)))
        .isEqualTo(model.around(board, player, count));
  }

  private long currentRevision(GroupId group, String key) {
    return model.read(group, key).isEmpty()
        ? 0
        : revisions.getOrDefault(new Model.Slot(group, key), 0L);
  }

  private Change change() {
    String key = name();
    String json = oneOf("1", "-7", "40", "{\"a\":[]}");
    Change change =
        oneOf(put(key, json), update(key, json), increment(key, random.nextInt(9)), delete(key));
    return lasting(oneOf(0L, 0L, 1L, DAY, 9 * DAY), change);
  }

  private @Nullable String idempotencyKey() {
    return random.nextInt(3) == 0 ? name() : null;
  }

  private String name() {
    return oneOf("a", "ab", "b", "B");
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
