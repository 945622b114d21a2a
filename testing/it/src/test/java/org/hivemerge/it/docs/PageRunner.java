package org.hivemerge.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.hivemerge.it.docs.PageScript.Action;
import org.hivemerge.it.docs.PageScript.Instruction;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;

/** Follows one page as a reader would, with one session and one shell, and compares the results. */
final class PageRunner {
  /** Runs a block of Spark SQL, and gives the rows of its last statement. */
  interface Spark {
    List<List<String>> run(String statements) throws Exception;

    /** Lets Spark see a staging table that the page has made in Hive. */
    void share(String table) throws Exception;
  }

  private final EmbeddedHive hive;
  private final HiveSession session;
  private final Shell shell;
  private final Path apps;
  private final Path exports;

  /** What the last example gave: rows if it was SQL, and otherwise its output. */
  private List<List<String>> rows;

  private String output;

  /** Null unless the blocks for Spark run. */
  private Spark spark;

  /** The folder apps stands in for hdfs:///apps. */
  PageRunner(EmbeddedHive hive, HiveSession session, Shell shell, Path apps) throws IOException {
    this.hive = hive;
    this.session = session;
    this.shell = shell;
    this.apps = apps;
    exports = Files.createTempFile(hive.folder(), "exports", "");
  }

  void run(Page page) throws SQLException {
    run(page, PageScript.of(page));
  }

  /**
   * Follows the page up to its last block for Spark. Each takes the place of the example before it.
   */
  void runInSpark(Page page, Spark engine) throws SQLException {
    spark = engine;
    List<Instruction> all = new ArrayList<>();
    int end = 0;
    int example = -1;
    for (Instruction instruction : PageScript.of(page)) {
      if (instruction.action() == Action.IN_SPARK) {
        all.set(example, instruction);
        end = all.size();
      } else {
        example =
            instruction.action() == Action.SQL || instruction.action() == Action.SH
                ? all.size()
                : example;
        all.add(instruction);
      }
    }
    run(page, all.subList(0, end));
  }

  private void run(Page page, List<Instruction> all) throws SQLException {
    for (int i = 0; i < all.size(); i++) {
      Instruction instruction = all.get(i);
      try {
        if (i + 1 < all.size() && all.get(i + 1).action() == Action.REFUSED) {
          assertRefused(instruction, all.get(++i).content());
        } else {
          follow(instruction);
        }
      } catch (Exception | AssertionError e) {
        throw new AssertionError(page + ":" + instruction.line() + ": " + e.getMessage(), e);
      }
    }
  }

  private void follow(Instruction instruction) throws Exception {
    String argument = local(instruction.argument());
    switch (instruction.action()) {
      case SQL -> {
        rows = sql(argument);
        output = null;
      }
      case SH -> output = shell.succeed(keepingExports(argument));
      case IN_SPARK -> {
        if (spark != null) {
          rows =
              spark.run(instruction.content().replace("path '", "path '" + shell.folder() + "/"));
          output = null;
        }
      }
      case SETUP -> sql(argument);
      case MERGE -> merge(argument);
      case FILE -> Files.writeString(shell.folder().resolve(argument), instruction.content());
      case SOURCE -> {
        createSource(argument, instruction.rows());
        if (spark != null) {
          spark.share(nameIn(argument));
        }
      }
      case TARGET -> createTarget(argument, instruction.rows());
      case PRINTS -> assertPrinted(instruction);
      case QUERY ->
          assertThat(session.run(argument)).containsExactlyInAnyOrderElementsOf(instruction.rows());
      default -> throw new IllegalArgumentException("An example must come just before this.");
    }
  }

  /** Of a command's output, the page may show a part. Only the words of each line count. */
  private void assertPrinted(Instruction expected) {
    if (output == null && !expected.content().startsWith("|")) {
      // The page shows the command's output, which has quotes and no NULL.
      assertThat(words(expected.content().replace("'", "").replace("NULL", "")))
          .containsSequence(words(String.join("\n", HiveTest.joined(rows)).replace("NULL", "")));
    } else if (output == null) {
      assertThat(rows).containsExactlyInAnyOrderElementsOf(expected.rows());
    } else {
      assertThat(words(output)).containsSequence(words(expected.content()));
    }
  }

  /** Only the code is compared, because the words after it may change. */
  private void assertRefused(Instruction example, String message) throws Exception {
    String code = message.substring(0, message.indexOf(':') + 1);
    assertThat(code).matches("MERGE_[A-Z_]+:");
    if (example.action() == Action.SH) {
      Shell.Ended ended = shell.run(keepingExports(local(example.argument())));
      assertThat(ended.exitCode()).isNotZero();
      assertThat(ended.err()).contains(code);
    } else {
      assertThat(HiveTest.failure(() -> follow(example))).contains(code);
    }
  }

  private List<List<String>> sql(String code) throws IOException, SQLException {
    List<List<String>> last = List.of();
    // Beeline's !run ends with its line, and needs no semicolon.
    for (String statement : HqlScript.statements(code.replaceAll("(?m)^!run .*", "$0;"))) {
      last =
          statement.startsWith("!run ")
              ? session.runScript(shell.folder().resolve(statement.substring("!run ".length())))
              : session.run(statement);
    }
    return last;
  }

  private void merge(String options) throws IOException, SQLException {
    session.setVariables("merge.", HiveTest.parse(options.split("\\s+")));
    session.runScript(Servers.script("merge.hql"));
  }

  /** The table lies over a text file, which needs no Tez job. */
  private void createSource(String definition, List<List<String>> given) throws Exception {
    Path folder = Files.createTempDirectory(hive.folder(), "staging");
    Files.write(folder.resolve("rows"), given.stream().map(row -> String.join("|", row)).toList());
    session.run("DROP TABLE IF EXISTS " + nameIn(definition));
    session.run(
        "CREATE EXTERNAL TABLE %s ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' NULL DEFINED AS 'NULL' LOCATION '%s'"
            .formatted(definition, folder.toUri()));
  }

  /** The column row_hash comes after the data, and before any valid_from and valid_to. */
  private void createTarget(String definition, List<List<String>> given) throws Exception {
    createSource("given " + definition.substring(definition.indexOf('(')), given);
    List<String> data = new ArrayList<>();
    List<String> times = new ArrayList<>();
    for (List<String> column : session.run("DESCRIBE given")) {
      (column.get(0).startsWith("valid_") ? times : data).add(column.get(0).strip());
    }
    List<String> selected = new ArrayList<>(data);
    selected.add("row_hash(" + String.join(", ", data) + ") AS row_hash");
    selected.addAll(times);
    session.run(
        "CREATE TABLE %s%s AS SELECT %s FROM given"
            .formatted(nameIn(definition), HiveTest.ACID, String.join(", ", selected)));
  }

  private String keepingExports(String commands) {
    return "source '%1$s'\n%2$s\nexport -p > '%1$s'".formatted(exports, commands);
  }

  /** Puts this server in place of the manual's cluster and its sandbox. */
  private String local(String code) {
    return code.replace("hdfs:///apps", apps.toUri().toString().replaceAll("/$", ""))
        .replace("file:///home/you/hive-merge/bundle/target/", apps.toUri().toString())
        .replace("127.0.0.1:41234", "server:10000")
        .replace("jdbc:hive2://server:10000/", hive.url().replace("default", ""));
  }

  private static String nameIn(String definition) {
    return definition.substring(0, definition.indexOf('(')).strip();
  }

  /** Drops the borders of tables, be they Markdown's or Beeline's. */
  private static List<String> words(String text) {
    return text.lines()
        .filter(line -> !line.matches("[-+|\\s]*"))
        .map(
            line ->
                Arrays.stream(line.split("[|\\s]+", -1))
                    .filter(word -> !word.isEmpty())
                    .collect(Collectors.joining(" ")))
        .toList();
  }
}
