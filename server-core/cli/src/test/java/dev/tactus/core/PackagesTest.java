package dev.tactus.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Maven keeps the four modules in order. This keeps the packages inside them in order too. */
class PackagesTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tactus.core");

  @Test
  void seesAllFourModules() {
    assertThat(List.of("service", "room", "ownership", "boot"))
        .allMatch(name -> CORE.containPackage("dev.tactus.core." + name));
  }

  @Test
  void noPackagesFormACycle() {
    SlicesRuleDefinition.slices()
        .matching("dev.tactus.core.(*)..")
        .should()
        .beFreeOfCycles()
        .check(CORE);
  }

  @Test
  void onlyTheTransportsUseNetty() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackage("dev.tactus.core.net..")
        .and()
        .haveNameNotMatching(".*\\.link\\.Tcp.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.netty..")
        .check(CORE);
  }
}
