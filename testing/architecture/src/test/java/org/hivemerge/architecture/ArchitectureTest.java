package org.hivemerge.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shape that docs/architecture.md describes. */
class ArchitectureTest {
  private static final Path HOME = Path.of("../..");

  private static final Pattern SQL_IN_A_STRING =
      Pattern.compile(
          "\"[^\"]*\\b(SELECT|WHERE|JOIN|(INSERT|MERGE) INTO|(CREATE|DROP) (TEMPORARY )?TABLE|DELETE FROM|CAST|IF)\\b");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/shaded/"))
          .importPackages("org.hivemerge");

  @Test
  void modulesDependOnlyOnThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("org.hivemerge.core..")
        .layer("hive-sql")
        .definedBy("org.hivemerge.hivesql..")
        .layer("ledger")
        .definedBy("org.hivemerge.ledger.files..")
        .layer("storage-handler")
        .definedBy("org.hivemerge.ledger", "org.hivemerge.ledger.table..")
        .layer("session")
        .definedBy("org.hivemerge.session..")
        .layer("hooks")
        .definedBy("org.hivemerge.hooks..")
        .layer("udf")
        .definedBy("org.hivemerge.udf..")
        .layer("cli")
        .definedBy("org.hivemerge.cli..")
        .layer("spark")
        .definedBy("org.hivemerge.spark..")
        .whereLayer("spark")
        .mayOnlyAccessLayers("core", "ledger")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("hive-sql")
        .mayOnlyAccessLayers("core")
        .whereLayer("ledger")
        .mayOnlyAccessLayers("core", "hive-sql")
        .whereLayer("storage-handler")
        .mayOnlyAccessLayers("core", "hive-sql", "ledger")
        .whereLayer("session")
        .mayOnlyAccessLayers("core", "hive-sql", "ledger", "storage-handler")
        .whereLayer("hooks")
        .mayOnlyAccessLayers("core", "hive-sql", "ledger", "storage-handler", "session")
        .whereLayer("udf")
        .mayOnlyAccessLayers("core", "hive-sql", "session")
        .whereLayer("cli")
        .mayOnlyAccessLayers("core", "hive-sql")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("org.hivemerge.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theRulesAndTheirSqlImportNoEngine() {
    classes()
        .that()
        .resideInAnyPackage("org.hivemerge.core..", "org.hivemerge.hivesql..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("org.hivemerge..", "java..", "org.jspecify..", "net.openhft.hashing")
        .check(PRODUCT);
  }

  @Test
  void onlyOnePackageOfTheSparkJarSpeaksThrift() {
    noClasses()
        .that()
        .resideInAPackage("org.hivemerge.spark..")
        .and()
        .resideOutsideOfPackage("org.hivemerge.spark.metastore")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..metastore.api..", "..thrift..")
        .check(PRODUCT);
  }

  @Test
  void coreHoldsNoSql() throws IOException {
    List<Path> sources = sourcesIn(HOME.resolve("core/src/main"));

    assertThat(sources).isNotEmpty();
    for (Path source : sources) {
      assertThat(Files.readAllLines(source))
          .as("%s", source)
          .noneMatch(SQL_IN_A_STRING.asPredicate());
    }
  }

  private static List<Path> sourcesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".java")).toList();
    }
  }
}
