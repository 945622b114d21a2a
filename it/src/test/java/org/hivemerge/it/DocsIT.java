package org.hivemerge.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hivemerge.embedded.HqlScript;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples of the README and the manual, page by page and in their order. */
class DocsIT extends RerunTest {
  /** A block, and the file that the text before it says it is. */
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)(?:this `(\\w+\\.hql)`:\\s+)?```(\\w*)\n(.*?)```");

  /** The modules it-oozie and it-engines run theirs. */
  private static final Set<String> RUN_ELSEWHERE = Set.of("oozie.md", "spark.md");

  private static Shell shell;

  static Stream<String> pages() throws IOException {
    try (Stream<Path> manual = Files.list(Servers.HOME.resolve("docs"))) {
      List<String> pages = new ArrayList<>(List.of("README.md"));
      for (Path page : manual.sorted().toList()) {
        if (!RUN_ELSEWHERE.contains(page.getFileName().toString())
            && Files.readString(page).matches("(?s).*```\\w.*")) {
          pages.add("docs/" + page.getFileName());
        }
      }
      return pages.stream();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyExampleRuns(String page) throws Exception {
    String text = Files.readString(Servers.HOME.resolve(page));
    prepare(text);
    for (Matcher example = EXAMPLE.matcher(text); example.find(); ) {
      String code =
          example
              .group(3)
              .replace("hdfs:///apps", apps().toUri().toString().replaceAll("/$", ""))
              .replace("jdbc:hive2://server:10000/", hive.url().replace("default", ""));
      assertThat(example.group(2)).isIn("", "sh", "sql");
      if (example.group(1) != null) {
        Files.writeString(shell.folder().resolve(example.group(1)), code);
      } else if (example.group(2).equals("sql")) {
        runSql(code);
      } else if (example.group(2).equals("sh") && !isInCi(code)) {
        shell.succeed(code);
      }
    }
    if (text.contains("--target dw.old")) {
      assertThat(sql("SELECT id FROM dw.old WHERE end_date IS NULL AND row_hash = row_hash(id)"))
          .as("adopted and rehashed")
          .containsExactlyInAnyOrder("1", "2");
    } else if (text.contains("-f scripts/erase.hql")) {
      assertThat(sql("SELECT digest FROM dw.customer__erased"))
          .isEqualTo(sql("SELECT row_hash128(9)"));
    } else if (text.contains("--target dw.customer") || text.contains("-f load.hql")) {
      assertThat(sql("SELECT id FROM dw.customer WHERE valid_to IS NULL"))
          .containsExactlyInAnyOrder("1", "2");
    }
  }

  @AfterEach
  void dropTables() throws SQLException {
    for (String name : List.of("dw", "stg", "etl")) {
      sql("DROP DATABASE IF EXISTS " + name + " CASCADE");
    }
    sql("DROP TABLE IF EXISTS default.drivers");
    sql("DROP TABLE IF EXISTS default.driver_changes");
  }

  /** A block that only sets options is followed by a merge. A last comment is the expected row. */
  private void runSql(String code) throws Exception {
    List<String> statements = HqlScript.statements(code);
    List<List<String>> rows = session.runAll(statements);
    Matcher expected = Pattern.compile("\n-- (.*)\n$").matcher(code);
    if (expected.find()) {
      assertThat(rows).containsExactly(List.of(expected.group(1).split(" +", -1)));
    }
    if (statements.stream().allMatch(statement -> statement.startsWith("SET hivevar:merge."))) {
      sql("DROP TABLE IF EXISTS tgt");
      createTarget(ID_NAME + ", region STRING" + HISTORY);
      stage(
          ID_NAME + ", region STRING, op STRING, changed_at TIMESTAMP, lsn INT",
          "1|a|east|c|2026-01-01 00:00:00|1");
      assertThat(merge("new_columns=ignore")).isEqualTo("1|0|1|0|0|0|0");
    }
  }

  /** Creates the tables that the page takes for granted. */
  private void prepare(String page) throws Exception {
    if (shell == null) {
      shell = new Shell(hive);
      Files.createDirectory(apps());
      Files.copy(shell.folder().resolve("hive-merge.jar"), apps().resolve("hive-merge.jar"));
      Files.copy(
          Servers.JAR,
          apps().resolve("hive-merge-" + System.getProperty("project.version") + ".jar"));
    }
    shell.succeed("rm -rf '" + apps().resolve("ledger") + "'");
    session.runAll(List.of("CREATE DATABASE dw", "CREATE DATABASE stg", "CREATE DATABASE etl"));
    stage(ID_NAME, "1|a", "2|b");
    session.runAll(
        List.of(
            "ALTER TABLE src RENAME TO stg.customer",
            "CREATE VIEW stg.orders AS SELECT 1 AS id",
            "CREATE TABLE dw.orders (id INT)",
            "CREATE VIEW hashes AS SELECT 1 AS id, 2L AS new_hash, 3L AS old_hash"));
    if (!page.contains("init --target dw.customer")) {
      sql("CREATE TABLE dw.customer (" + ID_NAME + HISTORY + ")" + ACID);
    }
    if (page.contains("Ann Example")) {
      sql("INSERT INTO dw.customer (id, name) VALUES (9, 'Ann Example')");
    }
    if (page.contains("FROM merge_steps")) {
      asOperator("SELECT 1");
    }
  }

  private Path apps() {
    return hive.folder().resolve("apps");
  }

  private static boolean isInCi(String commands) throws IOException {
    String ci = Files.readString(Servers.HOME.resolve(".ci/steps.sh"));
    return commands.lines().allMatch(line -> ci.contains(line.replaceAll(" *#.*", "")));
  }
}
