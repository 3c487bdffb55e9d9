package dev.tactus.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FloorsTest {
  /** Top first. */
  private static final List<List<String>> FLOORS =
      List.of(
          List.of("cli"),
          List.of("boot", "load", "author"),
          List.of("admin"),
          List.of("plugin"),
          List.of("room"),
          List.of("session", "replay"),
          List.of("match", "cluster"),
          List.of("store", "journal", "packet"),
          List.of("net", "tick", "io"),
          List.of("service"),
          List.of("log", "metrics", "value"),
          List.of("timer", "config"));

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tactus.core");

  @Test
  void everyPackageIsOnAFloor() {
    classes()
        .should()
        .resideInAnyPackage(patterns(FLOORS.stream().flatMap(List::stream)))
        .check(CORE);
  }

  @Test
  void aPackageUsesOnlyTheFloorsBelowIt() {
    List<String> notBelow = new ArrayList<>();
    for (List<String> floor : FLOORS) {
      notBelow.addAll(floor);
      for (String name : floor) {
        String[] forbidden = patterns(notBelow.stream().filter(other -> !other.equals(name)));
        noClasses()
            .that()
            .resideInAPackage(pattern(name))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .check(CORE);
      }
    }
  }

  @Test
  void onlyNetUsesNetty() {
    noClasses()
        .that()
        .resideOutsideOfPackage(pattern("net"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.netty..")
        .check(CORE);
  }

  private static String[] patterns(Stream<String> names) {
    return names.map(FloorsTest::pattern).toArray(String[]::new);
  }

  private static String pattern(String name) {
    return "dev.tactus.core." + name + "..";
  }
}
