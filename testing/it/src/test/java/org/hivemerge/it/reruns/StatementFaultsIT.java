package org.hivemerge.it.reruns;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.Paused;
import org.hivemerge.it.RerunTest;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A user's own statement fails at each point around its commit. */
class StatementFaultsIT extends RerunTest {
  private static final String INSERT = "INSERT INTO tgt VALUES (1)";

  @Test
  void anInsertIntoAnAcidTableHappensExactlyOnce() throws Exception {
    createTarget("id INT");
    for (Point point :
        List.of(
            Point.BEFORE_START_IS_RECORDED, Point.STARTED, Point.EXECUTED, Point.BEFORE_COMMIT)) {
      assertThat(attempt(Fault.FAIL, point, INSERT)).contains("injected fault");
    }
    assertThat(attempt(Fault.ABORT, Point.BEFORE_COMMIT, INSERT)).contains("aborted");
    assertThat(target("id")).isEmpty();
    assertThat(asOperator("SELECT state FROM merge_steps")).containsExactly("committing");

    assertThat(attempt(Fault.FAIL, Point.COMMITTED, INSERT)).contains("injected fault");
    Fault.FORGET.happen(hive);
    reconnect();
    resumable("night");

    assertThat(script(INSERT)).isEqualTo("s");
    assertThat(target("id")).containsExactly("1");
    assertThat(asOperator("SELECT state FROM merge_steps")).containsExactly("done");
  }

  @Test
  @Tag("exhaustive")
  void aPlainWriteRunsAgainOnlyIfItMovedNothing() throws Exception {
    Path rows = stage("id INT", "1");
    sql("CREATE EXTERNAL TABLE tgt (id INT)");
    String insert = "INSERT INTO tgt SELECT id FROM src WHERE merge_guard(id > 1, 'too small')";
    resumable("night");
    assertThat(failure(() -> sql(insert))).contains("too small");
    write(rows, "2");

    assertThat(attempt(Fault.FAIL, Point.EXECUTED, insert)).contains("injected fault");

    String refusal = failure(() -> sql(insert));
    assertThat(refusal)
        .contains("MERGE_STEP_IN_DOUBT", database + ".tgt", "stopped halfway")
        .hasLineCount(1);
    settle(refusal, "done");
    assertThat(script(insert)).isEqualTo("s");
    assertThat(target("id")).containsExactly("2");
  }

  @Test
  void ddlThatHiveRejectedRunsAgain() throws Exception {
    createTarget("id INT");
    resumable("night");
    assertThat(failure(() -> sql("CREATE TABLE tgt (name STRING)"))).contains("already exists");
    asOperator("DROP TABLE tgt");

    resumable("night");

    assertThat(script("CREATE TABLE tgt (name STRING)")).isEqualTo("r");
  }

  @Test
  void aCommitThatHiveHasForgottenIsLeftToTheOperator() throws Exception {
    String create = "CREATE EXTERNAL TABLE a (id INT)";
    attempt(Fault.FAIL, Point.COMMITTED, create);
    Fault.FORGET.happen(hive);

    assertThat(failure(() -> sql(create)))
        .contains("MERGE_STEP_IN_DOUBT", "no longer knows", "INSERT INTO merge_steps");
  }

  @Test
  void twoAttemptsWithOneTokenCommitOnce() throws Exception {
    createTarget("id INT");
    try (HiveSession abandoned = newSession()) {
      resumable(abandoned, "night");
      resumable("night");
      Paused<?> writing =
          new Paused<>(abandoned, Point.EXECUTED, INSERT, () -> abandoned.run(INSERT));
      assertThat(script(INSERT)).isEqualTo("r");
      assertThat(failure(writing::resume)).contains("MERGE_CONFLICT", "taken over");

      resumable(abandoned, "next night");
      resumable("next night");
      Paused<?> committing =
          new Paused<>(abandoned, Point.BEFORE_COMMIT, INSERT, () -> abandoned.run(INSERT));
      assertThat(failure(() -> sql(INSERT))).contains("MERGE_CONFLICT", "still running");
      committing.resume();
      assertThat(script(INSERT)).isEqualTo("s");
    }
    assertThat(target("id")).containsExactly("1", "1");
  }

  private String attempt(Fault fault, Point point, String statement) throws Exception {
    resumable("night");
    fault.inject(session, point, statement);
    return failure(() -> sql(statement));
  }
}
