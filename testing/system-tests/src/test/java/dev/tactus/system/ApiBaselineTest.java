package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import dev.tactus.client.Client;
import dev.tactus.testkit.TestNode;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Holds the plugin API, the test kit and the Java client to {@code api-baseline.txt}. */
class ApiBaselineTest {
  private static final Path BASELINE = TactusCommand.HOME.resolve("api-baseline.txt");

  @Test
  void nothingThatWasPromisedHasChanged() throws Exception {
    SortedSet<String> lost = new TreeSet<>(Files.readAllLines(BASELINE));
    lost.removeAll(current());
    assertThat(lost).as("What released programs may use, and is gone or different").isEmpty();
  }

  @Test
  void whatIsNewIsPromisedOnPurpose() throws Exception {
    SortedSet<String> added = current();
    if (Boolean.getBoolean("api.accept")) {
      SortedSet<String> both = new TreeSet<>(added);
      both.addAll(Files.readAllLines(BASELINE));
      Files.writeString(BASELINE, String.join("\n", both) + "\n");
    }
    added.removeAll(new HashSet<>(Files.readAllLines(BASELINE)));
    assertThat(added).as("New API, which -Dapi.accept adds to the baseline for good").isEmpty();
  }

  public interface Before {
    void act(Object data);
  }

  public interface WithDefault {
    void act(Object data);

    default void more() {}
  }

  public interface WithDuty {
    void act(Object data);

    void more();
  }

  public interface Narrowed {
    void act(String data);
  }

  @Provided
  public interface Closed {
    void act(Object data);
  }

  @Test
  void theLinesTellABreakFromGrowth() {
    assertThat(factsOf(WithDefault.class)).containsAll(factsOf(Before.class));
    for (Class<?> broken : List.of(WithDuty.class, Narrowed.class, Closed.class)) {
      assertBreaks(Before.class, broken);
    }
    assertThat(factsOf(WithDuty.class)).containsAll(factsOf(Closed.class));
  }

  public record Point(int x, int y) {}

  public record Swapped(int y, int x) {}

  public enum Two {
    ON,
    OFF
  }

  public enum Three {
    ON,
    OFF,
    AUTO
  }

  @Target({ElementType.TYPE, ElementType.METHOD})
  public @interface Wide {}

  @Target(ElementType.TYPE)
  public @interface Narrow {}

  public static class Plain {
    public static final Object SHARED = 1;
  }

  public static class Unshared {
    @SuppressWarnings("ConstantField")
    public final Object SHARED = 1;
  }

  public abstract static class Unfinished {
    public static final Object SHARED = 1;
  }

  @Test
  void aChangeThatKeepsEverySignatureCanStillBeABreak() {
    assertBreaks(Point.class, Swapped.class);
    assertBreaks(Two.class, Three.class);
    assertBreaks(Wide.class, Narrow.class);
    assertBreaks(Plain.class, Unshared.class);
    assertBreaks(Plain.class, Unfinished.class);
    assertThat(factsOf(Wide.class)).containsAll(factsOf(Narrow.class));
  }

  private static void assertBreaks(Class<?> before, Class<?> after) {
    assertThat(factsOf(after).containsAll(factsOf(before))).as("%s", after).isFalse();
  }

  private static List<String> factsOf(Class<?> type) {
    return ApiSignatures.of(List.of(type)).stream()
        .map(line -> line.split(" ", 2)[1].replace(type.getSimpleName(), "Self"))
        .toList();
  }

  private static SortedSet<String> current() throws Exception {
    return ApiSignatures.beside(Player.class, TestNode.class, Client.class);
  }
}
