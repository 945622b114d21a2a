package org.hivemerge.it.reruns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Hdfs;
import org.hivemerge.it.RerunTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Which statements of a user's own script are steps, and how they are known. */
class ResumableIT extends RerunTest {
  @Test
  void aRerunSkipsWhatLastsAndRepeatsTheRest() throws Exception {
    Path rows = stage("id INT", "1");
    String[] script = {
      "DROP TABLE IF EXISTS tgt",
      "CREATE TABLE tgt (id INT)" + ACID,
      "SET hive.merge.tezfiles=false",
      "USE " + database,
      "DROP TABLE IF EXISTS scratch",
      "create temporary table scratch (id INT)",
      "INSERT INTO scratch SELECT * FROM src",
      "ALTER TABLE scratch ADD COLUMNS (extra INT)",
      "CREATE TEMPORARY MACRO twice(x INT) 2 * x",
      "EXPLAIN ANALYZE INSERT INTO tgt SELECT 0 FROM src WHERE id < 0",
      "INSERT INTO tgt SELECT twice(id) FROM scratch",
      "INSERT INTO tgt SELECT twice(id) FROM scratch",
      "CREATE VIEW v AS SELECT 'top secret' AS s",
      "DROP VIEW v",
      "SHOW TABLES",
      "SELECT * FROM tgt",
      "DROP TABLE scratch"
    };
    String last = "INSERT INTO tgt SELECT id FROM src WHERE merge_guard(id > 1, 'too small')";
    resumable("night");
    assertThat(script(script)).isEqualTo("rrrrrrrrrrrrrrrrr");
    assertThat(failure(() -> sql(last))).contains("too small");

    write(rows, "7");
    reconnect();
    resumable("night");
    script[10] =
        "-- A new layout is the same text.\r\nINSERT INTO tgt\r\n\tSELECT twice(id)  FROM scratch ";

    assertThat(script(script)).isEqualTo("ssrrsrrrrrssssrrr");
    assertThat(script(last)).isEqualTo("r");
    assertThat(target("id")).containsExactlyInAnyOrder("2", "2", "7");
    assertThat(asOperator("SELECT state, user_name FROM merge_steps"))
        .hasSize(8)
        .containsOnly("done|tester");
    for (Path record : recordFiles()) {
      assertThat(new String(Files.readAllBytes(record), UTF_8)).doesNotContain("secret", "INSERT");
    }

    resumable("another night");
    assertThat(script(script[0])).isEqualTo("r");
  }

  @Test
  @Tag("exhaustive")
  void aNamedStepMustStayTheSameUntilAnOperatorDecides() throws Exception {
    String name = "SET hivevar:merge.step=../it's {a} näme";
    resumable("night");
    script(name, "SELECT 1", "CREATE TABLE a (id INT)", "CREATE TABLE b (id INT)");
    assertThat(failure(() -> script(name, "CREATE TABLE a (id INT)")))
        .contains("MERGE_STEP_CHANGED", "its own name");

    resumable("night");
    assertThat(script(name, "CREATE TABLE a (id INT)", "CREATE TABLE b (id INT)")).isEqualTo("rss");
    resumable("night");
    String refusal = failure(() -> script(name, "CREATE TABLE c (id INT)"));
    assertThat(refusal).contains("MERGE_STEP_CHANGED", "a different statement").hasLineCount(1);

    settle(refusal, "done");
    assertThat(script(name, "CREATE TABLE c (id INT)")).isEqualTo("rs");
    settle(refusal, "redo");
    resumable("night");
    assertThat(script(name, "CREATE TABLE c (id INT)")).isEqualTo("rr");
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("a", "b", "c", "merge_steps");

    sql("USE default");
    assertThat(failure(() -> sql("CREATE TABLE b (id INT)")))
        .contains("MERGE_STEP_CHANGED", "another current database");
  }

  @Test
  void theTokenDefaultsToBothOfOoziesIdsAndToNothingLess() throws Exception {
    sql("SET oozie.job.id=0000001-W");
    assertThat(failure(() -> resumable("")))
        .contains("MERGE_BAD_OPTION: merge.run is not set")
        .hasLineCount(1);
    assertThat(failure(() -> sql("CREATE TABLE a (id INT)"))).contains("merge.run is not set");
    assertThat(failure(() -> resumable("day-${unset}"))).contains("all runs would share it");

    sql("SET oozie.action.id=0000001-W@load");
    resumable("");
    sql("CREATE TABLE a (id INT)");

    assertThat(asOperator("SELECT run, target FROM merge_steps"))
        .containsExactly("0000001-W@load|" + database + ".a");
  }

  @Test
  void keepsTheClustersHooksAndNoticesTheLossOfItsOwn() throws Exception {
    Fault.FAIL.inject(session, Fault.Point.EXECUTED, "SHOW");
    resumable("night");
    resumable("night");

    assertThat(sql("SET hive.exec.post.hooks"))
        .containsExactly(
            "hive.exec.post.hooks=org.hivemerge.faults.FaultHook,org.hivemerge.hooks.CompletionHook");
    assertThat(failure(() -> sql("SHOW TABLES"))).contains("injected fault");

    for (String list : List.of("hive.exec.post.hooks", "hive.semantic.analyzer.hook")) {
      resumable("night");
      sql("SET " + list + "=");
      assertThat(failure(() -> sql("CREATE TABLE a (id INT)")))
          .contains("MERGE_NOT_RESUMABLE", list);
    }
    assertThat(sql("SHOW TABLES")).isEmpty();
  }

  @Test
  void refusesAStatementThatCouldBeNeitherSkippedNorRepeated() throws Exception {
    createTarget("id INT");
    resumable("night");
    sql("CREATE TEMPORARY TABLE scratch (id INT)");

    assertThat(
            failure(
                () ->
                    sql(
                        "FROM (SELECT 1 AS id) one INSERT INTO scratch SELECT id INSERT INTO tgt SELECT id")))
        .contains("MERGE_NOT_RESUMABLE")
        .hasLineCount(1);
  }

  @Test
  void anUnwritableLedgerStopsTheScriptBeforeItsFirstWrite() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a");
    // Permissions would not stop a server that runs as root.
    Files.createFile(Path.of(ledger));
    useLedger(session, "night");
    assertRefused("MERGE_BAD_LEDGER", List.of("Cannot write the ledger"));

    assertThat(failure(() -> resumable("night")))
        .contains("MERGE_BAD_LEDGER", ledger)
        .hasLineCount(1);
    assertThat(failure(() -> sql("DROP TABLE tgt"))).contains("MERGE_BAD_LEDGER");
    assertThat(sql("SHOW TABLES")).contains("tgt");
  }

  @Test
  void aTornRecordIsNamedAndSkipsNothing() throws Exception {
    resumable("night");
    sql("CREATE TABLE a (id INT)");
    Path done = recordFiles().get(2);
    Files.write(done, Arrays.copyOf(Files.readAllBytes(done), 100));

    resumable("night");
    String refusal = failure(() -> sql("CREATE TABLE a (id INT)"));

    assertThat(refusal).contains("MERGE_BAD_LEDGER", done.toString()).hasLineCount(1);
    settle(refusal, "done");
    assertThat(script("CREATE TABLE a (id INT)")).isEqualTo("s");
  }

  @Test
  @Tag("exhaustive")
  void resumesFromALedgerOnHdfs() throws Exception {
    ledger = Hdfs.shared().getUri() + "/" + database;
    for (String expected : List.of("rr", "ss")) {
      resumable("night");
      assertThat(script("CREATE TABLE a (id INT)", "ALTER TABLE a RENAME TO b"))
          .isEqualTo(expected);
    }
    asOperator("INSERT INTO merge_steps (run, step, state) VALUES ('night', 'by hand', 'done')");

    assertThat(asOperator("SELECT state, target FROM merge_steps WHERE run = 'night'"))
        .containsExactlyInAnyOrder(
            "done|%s.a".formatted(database), "done|%1$s.a,%1$s.b".formatted(database), "done|NULL");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "hive.release",
      matches = "HIVE4",
      disabledReason = "Hive 3 has no PREPARE")
  void refusesAPreparedWrite() throws Exception {
    createTarget("id INT");
    resumable("night");

    assertThat(script("PREPARE reading FROM SELECT * FROM tgt WHERE id = ?")).isEqualTo("r");
    assertThat(
            failure(
                () -> sql("PREPARE writing FROM INSERT INTO tgt SELECT * FROM tgt WHERE id = ?")))
        .contains("MERGE_NOT_RESUMABLE", "prepared");
  }
}
