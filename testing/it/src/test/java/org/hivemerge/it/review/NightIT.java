package org.hivemerge.it.review;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.hivemerge.it.Paused;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.hivemerge.it.Shell.Ended;
import org.hivemerge.sandbox.EmbeddedHive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands that take a whole database. DocsIT runs their ordinary uses. */
@Tag("exhaustive")
class NightIT extends RerunTest {
  private static final int TABLES = 40;

  private static EmbeddedHive own;
  private static Shell shell;

  @Override
  public EmbeddedHive server() throws Exception {
    own = own == null ? Servers.start(EmbeddedHive.statementsInTurn()) : own;
    return own;
  }

  @AfterAll
  static void stop() {
    own.close();
  }

  @BeforeEach
  void unpack() throws Exception {
    if (shell == null) {
      shell = new Shell(hive);
    }
  }

  @Test
  void flagsThatDoNotGoTogetherAreAWrongCommandLine() throws Exception {
    for (String arguments :
        List.of(
            "run",
            "run --all dw --source s",
            "diff --all dw --parallel 0",
            "status",
            "status --all dw --max-age 26")) {
      assertThat(command(arguments).exitCode()).as(arguments).isEqualTo(2);
    }
  }

  @Test
  void aRerunCompletesANightOfFortyTablesWithARefusalAndAKilledClient() throws Exception {
    Path good = stage(ID_NAME, "1|a", "2|b");
    sql("CREATE EXTERNAL TABLE good (" + ID_NAME + ") LOCATION '" + good.getParent().toUri() + "'");
    Path bad = stage(ID_NAME, "1|a", "1|b");
    for (int i = 0; i < TABLES; i++) {
      create("t%02d".formatted(i), i == 3 ? "src" : "good");
    }
    String night = "run --all " + database + " --parallel 3 --as-of 2026-01-31 --run night";
    String status = "status --all " + database + " --max-age 1h";

    // The launcher becomes the client, so its id is the client's.
    shell.succeed(
        launch(night)
            + " 2> log & until grep -q '^.15 of 40' log; do kill -0 $!; sleep 0.1; done; kill -KILL $!");
    Paused.await(
        () ->
            sql("SHOW TRANSACTIONS").stream()
                .noneMatch(row -> row.contains("|OPEN|") && row.contains("night-shift")));

    Ended morning = command(status);
    assertThat(morning.exitCode()).isEqualTo(4);
    assertThat(morning.out())
        .containsPattern("t03 +refused +true +MERGE_DUPLICATE_KEY")
        .containsPattern("t00 +done +false")
        .containsPattern("t39 +never +true");
    List<String> done = tablesThatAre("done", morning);

    Ended second = command(night);
    assertThat(second.exitCode()).as(second.err()).isEqualTo(3);
    assertThat(tablesThatAre("refused", second)).containsExactly("t03");
    assertThat(tablesThatAre("skipped", second)).containsAll(done).hasSizeBetween(14, 20);
    assertThat(tablesThatAre("skipped|done", second)).hasSize(TABLES - 1);

    write(bad, "1|a", "2|b");
    Ended third = command(night);
    assertThat(third.exitCode()).as(third.err()).isZero();
    assertThat(tablesThatAre("done", third)).containsExactly("t03");
    assertThat(command(status).exitCode()).isZero();
    for (int i = 0; i < TABLES; i++) {
      assertThat(sql("SELECT id, name, valid_from, valid_to FROM t%02d".formatted(i)))
          .containsExactlyInAnyOrder("1|a|2026-01-31|NULL", "2|b|2026-01-31|NULL");
    }
  }

  @Test
  void aTableWaitsForThoseThatItsSourceReadsAndAFailureOutranksARefusal() throws Exception {
    Path rows = stage(ID_NAME, "1|a", "1|b");
    create("z_first", "src");
    sql("CREATE VIEW v AS SELECT id, name FROM z_first");
    create("a_second", "v");
    create("broken", "src");
    sql("ALTER TABLE broken SET TBLPROPERTIES ('merge.delete_when'='no_such_function(id)')");
    String night =
        "run --all ' " + database.toUpperCase(Locale.ROOT) + "' --parallel 2 --run night";

    Ended first = command(night);
    assertThat(first.exitCode()).isEqualTo(1);
    assertThat(first.out())
        .containsPattern("z_first +refused +MERGE_DUPLICATE_KEY")
        .containsPattern("a_second +held_back")
        .containsPattern("broken +failed .*no_such_function")
        .hasLineCount(4);

    sql("DROP TABLE broken");
    write(rows, "1|a");
    assertThat(command(night + " --json").out())
        .startsWith(
            "{\"tables\":[{\"target\":\""
                + database
                + ".z_first\",\"state\":\"done\",\"source_rows\":1,");
    assertThat(sql("SELECT id, name FROM a_second")).containsExactly("1|a");

    assertThat(command("status --max-age 1h --ledger '" + ledger + "'").exitCode()).isZero();
    Ended overdue = command("status --target a_second --max-age 0s --json");
    assertThat(overdue.exitCode()).isEqualTo(4);
    assertThat(overdue.out())
        .contains("\"state\":\"done\",\"overdue\":true", "\"inserted\":1")
        .doesNotContain("z_first");
    assertThat(command("status --max-age 1h --ledger '" + ledger + " misspelt'").exitCode())
        .isEqualTo(4);
    assertThat(command("run --all no_such_database").err())
        .contains("MERGE_BAD_OPTION", "no such database");
  }

  @Test
  void diffAndCheckTakeAllTablesAndNoValueActsOnTheTerminal() throws Exception {
    Path rows = stage(ID_NAME, "1|\\N");
    create("tgt", "src");
    merge("as_of=2026-01-01");
    write(rows, "1|\u001b[2J\u009b\u202e it's ");

    assertThat(command("diff --all " + database).out())
        .containsPattern(
            "update +1 +name +NULL +" + Pattern.quote("'\\u001b[2J\\u009b\\u202e it\\'s '"))
        .containsPattern("tgt +changed +0 +1 +0\n$");
    assertThat(command("diff --target tgt --json").out())
        .contains("\"old_value\":null,\"new_value\":\"\\u001b[2J\\u009b\\u202e it's \"");

    create("doubled", "src");
    sql("INSERT INTO doubled SELECT * FROM tgt UNION ALL SELECT * FROM tgt");
    Ended checked = command("check --all " + database);
    assertThat(checked.exitCode()).isEqualTo(4);
    assertThat(checked.out())
        .containsPattern("doubled +faulty +overlap, two_open_rows")
        .containsPattern("tgt +sound");
  }

  @Test
  void statusHistoryAndErasureNeedNeitherALedgerNorProperties() throws Exception {
    createTarget(ID_NAME + HISTORY);
    sql("CREATE TABLE twin (" + ID_NAME + HISTORY + ")" + ACID);
    sql("CREATE TABLE unrelated (n INT)" + ACID);
    Path rows = stage(ID_NAME, "1|a", "2|b");
    merge("as_of=2026-01-01");
    merge("as_of=2026-01-01", "target=twin");
    write(rows, "1|a", "1|b");
    assertRefused("MERGE_DUPLICATE_KEY", List.of("id = 1"));

    Ended status = command("status --all " + database + " --max-age 1h");
    assertThat(status.exitCode()).as(status.err()).isEqualTo(4);
    assertThat(status.out())
        .containsPattern("tgt +refused +false +MERGE_DUPLICATE_KEY")
        .containsPattern("twin +done +false")
        .hasLineCount(3);

    Ended erased = command("erase --all " + database + " --where \"name = 'a'\"");
    assertThat(erased.exitCode()).as(erased.err()).isZero();
    assertThat(tablesThatAre("done", erased)).containsExactlyInAnyOrder("tgt", "twin");
    assertThat(sql("SELECT id FROM tgt UNION ALL SELECT id FROM twin")).containsExactly("2", "2");
    Ended receipts = command("erase --status --all " + database + " --where 'id = 1'");
    assertThat(receipts.exitCode()).as(receipts.err()).isEqualTo(4);
    assertThat(tablesThatAre("pending", receipts)).containsExactlyInAnyOrder("tgt", "twin");

    assertThat(command("history --target tgt").out())
        .containsPattern("(?s)3 +erase +done.*2 +merge +refused.*1 +merge +done +2026-01-01 +2 ");
    assertThat(command("history --target tgt --limit 1 --json").out())
        .startsWith("{\"jobs\":[{\"number\":3,\"job\":\"erase\"")
        .doesNotContain("merge");
  }

  private void create(String table, String source) throws SQLException {
    sql(
        "CREATE TABLE %s (%s%s) STORED AS ORC TBLPROPERTIES ('transactional'='true', 'merge.source'='%s', 'merge.key'='id', 'merge.scd'='2', 'merge.ledger'='%s')"
            .formatted(table, ID_NAME, HISTORY, source, ledger));
  }

  private static List<String> tablesThatAre(String state, Ended ended) {
    return Pattern.compile("(?m)^\\w+\\.(\\w+) +(" + state + ") ")
        .matcher(ended.out())
        .results()
        .map(line -> line.group(1))
        .toList();
  }

  private String launch(String arguments) {
    return "scripts/hive-merge %s --user night-shift --url %s --jar %s"
        .formatted(arguments, hive.url().replace("default", database), Servers.JAR.toUri());
  }

  private Ended command(String arguments) throws Exception {
    return shell.run(launch(arguments));
  }
}
