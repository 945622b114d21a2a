package org.hivemerge.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hivemerge.core.Api;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Trait;
import org.junit.jupiter.api.Test;

/** The shape that docs/internals/architecture.md describes. */
class ArchitectureTest {
  private static final Path HOME = Path.of("../..");

  private static final Pattern SQL_IN_A_STRING =
      Pattern.compile(
          "\"[^\"]*\\b(?<!Option\\.)(SELECT|WHERE|JOIN|(INSERT|MERGE) INTO|(CREATE|DROP) (TEMPORARY )?TABLE|DELETE FROM|CAST|IF)\\b");

  private static final Pattern ARTIFACT = Pattern.compile("<artifactId>.*?</artifactId>");
  private static final Pattern CLASS_NAME = Pattern.compile("org\\.hivemerge\\.[a-z.]+[A-Z]\\w*");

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
        .layer("ledger")
        .definedBy("org.hivemerge.ledger.files..")
        .layer("client")
        .definedBy("org.hivemerge.hive.client..")
        .layer("hiveql")
        .definedBy("org.hivemerge.hive.sql..", "org.hivemerge.hive.scripts..")
        .layer("session")
        .definedBy("org.hivemerge.hive.session..")
        .layer("storage-handler")
        .definedBy("org.hivemerge.ledger", "org.hivemerge.ledger.table..")
        .layer("hooks")
        .definedBy("org.hivemerge.hooks..")
        .layer("udf")
        .definedBy("org.hivemerge.udf..")
        .layer("cli")
        .definedBy("org.hivemerge.cli..")
        .layer("sandbox")
        .definedBy("org.hivemerge.sandbox..")
        .layer("spark")
        .definedBy("org.hivemerge.spark..")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("client")
        .mayOnlyAccessLayers("core")
        .whereLayer("sandbox")
        .mayOnlyAccessLayers("client")
        .whereLayer("ledger")
        .mayOnlyAccessLayers("core")
        .whereLayer("hiveql")
        .mayOnlyAccessLayers("core", "client")
        .whereLayer("session")
        .mayOnlyAccessLayers("core", "hiveql", "ledger")
        .whereLayer("storage-handler")
        .mayOnlyAccessLayers("core", "hiveql", "ledger", "session")
        .whereLayer("hooks")
        .mayOnlyAccessLayers("core", "hiveql", "ledger", "session", "storage-handler")
        .whereLayer("udf")
        .mayOnlyAccessLayers("core", "hiveql", "session")
        .whereLayer("cli")
        .mayOnlyAccessLayers("core", "client", "hiveql", "sandbox")
        .whereLayer("spark")
        .mayOnlyAccessLayers("core", "ledger", "client")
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
        .resideInAnyPackage(
            "org.hivemerge.core..", "org.hivemerge.hive.sql..", "org.hivemerge.hive.scripts..")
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
        .resideOutsideOfPackage("org.hivemerge.spark.acid.metastore")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..metastore.api..", "..thrift..")
        .check(PRODUCT);
  }

  @Test
  void sparksJobsKnowNoStoreAndNoStoreKnowsThem() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "org.hivemerge.spark.jobs", "org.hivemerge.spark.store", "org.hivemerge.spark.values")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.hivemerge.spark.acid..", "org.hivemerge.spark.lake..", "org.hivemerge.core.acid..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideInAnyPackage(
            "org.hivemerge.spark.acid..", "org.hivemerge.spark.lake..", "org.hivemerge.spark.store")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.hivemerge.spark.jobs", "org.hivemerge.core.jobs")
        .check(PRODUCT);
  }

  /** So the jar loads without either library. */
  @Test
  void onePackageEachKnowsIcebergAndDelta() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.hivemerge.spark.lake.iceberg")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.iceberg..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackage("org.hivemerge.spark.lake.delta")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark.sql.delta..", "io.delta..")
        .check(PRODUCT);
  }

  @Test
  void theRulesKnowNothingOfAcidFiles() {
    noClasses()
        .that()
        .resideInAPackage("org.hivemerge.core..")
        .and()
        .resideOutsideOfPackage("org.hivemerge.core.acid")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.hivemerge.core.acid")
        .check(PRODUCT);
  }

  @Test
  void nothingThatShipsDependsOnTheTests() throws IOException {
    List<String> ofTests = new ArrayList<>();
    List<Path> shipped = new ArrayList<>();
    for (Path pom : filesIn(HOME, "pom.xml")) {
      if (pom.startsWith(HOME.resolve("testing"))) {
        // The first one is the parent's.
        ofTests.add(ARTIFACT.matcher(Files.readString(pom)).results().toList().get(1).group());
      } else {
        shipped.add(pom);
      }
    }

    assertThat(ofTests).contains("<artifactId>hive-merge-it</artifactId>");
    assertThat(shipped)
        .isNotEmpty()
        .allSatisfy(pom -> assertThat(pom).content().doesNotContain(ofTests));
  }

  @Test
  void theApiIsWhatUsersName() throws IOException {
    Set<String> named = new TreeSet<>();
    for (String folder : List.of("docs", "scripts", "spark/src/main/resources")) {
      for (Path file : filesIn(HOME.resolve(folder), "")) {
        CLASS_NAME
            .matcher(Files.readString(file))
            .results()
            .forEach(name -> named.add(name.group()));
      }
    }

    assertThat(
            PRODUCT.stream()
                .filter(type -> type.isAnnotatedWith(Api.class))
                .map(JavaClass::getName))
        .containsExactlyInAnyOrderElementsOf(named);
  }

  @Test
  void theOozieWorkflowPassesEveryOptionOfAMergeOn() {
    assertThat(HOME.resolve("scripts/oozie/workflow.xml"))
        .content()
        .contains(
            Option.all(option -> !option.is(Trait.OF_OTHER_JOB)).stream()
                .map(option -> option + "=${")
                .toList());
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .doesNotHaveDuplicates();
  }

  @Test
  void coreHoldsNoSql() throws IOException {
    List<Path> sources = filesIn(HOME.resolve("core/src/main"), ".java");

    assertThat(sources).isNotEmpty();
    for (Path source : sources) {
      assertThat(Files.readAllLines(source))
          .as("%s", source)
          .noneMatch(SQL_IN_A_STRING.asPredicate());
    }
  }

  private static List<Path> filesIn(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(
              file ->
                  Files.isRegularFile(file)
                      && file.toString().endsWith(ending)
                      && !file.toString().contains("/target/"))
          .toList();
    }
  }
}
