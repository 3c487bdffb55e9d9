package dev.tactus.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.core.mend.MendingLoader;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Moves a state between two builds that are compiled from a source and an edit of it. */
class EditedBuildTest extends SnapshotFixture {
  /** {@code keep} saves an effect, and {@code skip} doesn't. */
  private static final String SOURCE =
      """
      package game;
      import java.util.function.IntSupplier;
      public class Game implements IntSupplier {
        %s int calls;
        IntSupplier effect;
        public Game() { int a = "aaa".length(), b = "b".length(); %s }
        void keep(IntSupplier kept) { effect = kept; }
        void skip(IntSupplier skipped) {}
        static int run(IntSupplier inner) { return inner.getAsInt(); }
        public int getAsInt() { calls++; return effect.getAsInt(); }
      }
      """;

  @TempDir Path folder;
  private final List<MendingLoader> loaders = new ArrayList<>();

  private record Build(Snapshots snapshots, Class<?> type) {
    IntSupplier newGame() throws ReflectiveOperationException {
      return (IntSupplier) type.getConstructor().newInstance();
    }
  }

  @AfterEach
  void closeLoaders() throws IOException {
    for (MendingLoader loader : loaders) {
      loader.close();
    }
  }

  /** {@code NEW(x)} stands for an anonymous class that returns x. */
  private Build build(String modifier, String statements) throws Exception {
    Path root = Files.createTempDirectory(folder, "build");
    String code =
        statements.replaceAll(
            "NEW\\((.*?)\\);", "new IntSupplier() { public int getAsInt() { return $1; } });");
    Path source = Files.writeString(root.resolve("Game.java"), SOURCE.formatted(modifier, code));
    String[] arguments = {"-g", "-proc:none", "-cp", "" + root, "-d", "" + root, "" + source};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    URL url = root.toUri().toURL();
    MendingLoader loader =
        new MendingLoader("game", new URL[] {url}, getClass().getClassLoader()) {};
    loaders.add(loader);
    loader.mend(List.of(url), Set.of("game.Game"));
    return new Build(new Snapshots(loader), loader.loadClass("game.Game"));
  }

  private int effectAfterEdit(String before, String after) throws Exception {
    Build old = build("", before);
    Build next = build("", after);
    ByteString saved = old.snapshots.save(old.newGame(), OWNER).bytes();
    return ((IntSupplier) next.snapshots.migrate(saved, next.type, OWNER)).getAsInt();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keep(() -> 10); skip(() -> -99);               | skip(() -> -99); keep(() -> 10);               | 10
          keep(() -> 10); skip(() -> -99);               | skip(() -> -99); keep(() -> 15);               | 15
          keep(() -> 10);                                | skip(() -> -99); keep(() -> 10);               | 10
          keep(() -> a - b);                             | keep(() -> 2 * a - b);                         | 5
          keep(() -> run(() -> 1)); skip(() -> run(() -> 2)); | skip(() -> run(() -> 2)); keep(() -> run(() -> 1)); | 1
          keep(NEW(10); skip(NEW(-99);                   | skip(NEW(-99); keep(NEW(10);                   | 10
          keep(NEW(10); skip(NEW(-99);                   | skip(NEW(-99); keep(NEW(15);                   | 15
          """)
  void savedCodeIsFoundWhereverItHasMoved(String before, String after, int effect)
      throws Exception {
    assertThat(effectAfterEdit(before, after)).isEqualTo(effect);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keep(() -> 10); skip(() -> -99); | skip(() -> -98); keep(() -> 11);
          keep(() -> 10); skip(() -> -99); | skip(() -> -99);
          keep(() -> a - b);               | keep(() -> -b + a);
          keep(NEW(10); skip(NEW(-99);     | skip(NEW(-98); keep(NEW(11);
          """)
  void aChoiceThatIsNotCertainIsRefusedByItsField(String before, String after) {
    assertThatThrownBy(() -> effectAfterEdit(before, after))
        .isInstanceOf(SnapshotException.class)
        .hasMessageContaining("Game.effect");
  }

  @Test
  void theNextBuildLetsAnUnsavedFieldGoByMakingItTransient() throws Exception {
    Build old = build("", "keep(() -> 1);");
    IntSupplier played = old.newGame();
    assertThat(played.getAsInt()).isOne();
    Build next = build("transient", "keep(() -> 1);");
    assertThat(UnsavedState.lostField(unsaved(old, old, played), unsaved(old, old, old.newGame())))
        .contains("game.Game.calls");
    assertThat(unsaved(old, next, played)).isEqualTo(unsaved(old, next, old.newGame()));
  }

  private static Map<String, Integer> unsaved(Build old, Build next, Object game) {
    Snapshots.Owner owner = new Snapshots.Owner(game, Map.of(), List.of());
    return old.snapshots.saveFor(next.snapshots, 0, owner).unsaved();
  }
}
