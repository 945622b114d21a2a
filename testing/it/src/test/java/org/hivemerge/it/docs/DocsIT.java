package org.hivemerge.it.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples of the README and the manual, and compares each with the result that its page
 * states. A page starts with the jar in hdfs:///apps, and the empty databases dw, stg and etl.
 */
class DocsIT extends HiveTest {
  private static final List<String> DATABASES = List.of("dw", "stg", "etl");

  private static Shell shell;

  static Stream<Page> manual() throws IOException {
    return Page.all().stream()
        .skip(1)
        .flatMap(page -> page.pieces().stream())
        .filter(page -> !PageScript.of(page).isEmpty());
  }

  @BeforeEach
  void startAfresh() throws Exception {
    if (shell == null) {
      shell = new Shell(hive);
      Files.createDirectory(apps());
      for (String suffix : List.of("", "-" + System.getProperty("project.version"))) {
        Files.copy(
            shell.folder().resolve("hive-merge.jar"),
            apps().resolve("hive-merge" + suffix + ".jar"));
      }
    }
    shell.succeed("rm -rf '" + apps().resolve("ledger") + "'");
    for (String name : DATABASES) {
      sql("CREATE DATABASE " + name);
    }
  }

  @Test
  void theReadmesExamplesGiveTheirStatedResults() throws Exception {
    everyExampleGivesItsStatedResult(Page.all().get(0));
  }

  @Tag("exhaustive")
  @ParameterizedTest
  @MethodSource("manual")
  void everyExampleGivesItsStatedResult(Page page) throws Exception {
    new PageRunner(hive, session, shell, apps()).run(page);
  }

  @AfterEach
  void dropDatabases() throws SQLException {
    for (String name : DATABASES) {
      sql("DROP DATABASE " + name + " CASCADE");
    }
  }

  private Path apps() {
    return hive.folder().resolve("apps");
  }
}
