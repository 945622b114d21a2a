package org.hivemerge.it.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.hivemerge.it.Change;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.RerunTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A merge stops before and after each thing that it makes last: its records, its files, its commit.
 */
class MergeFaultsIT extends RerunTest {
  enum Help {
    NO_LEDGER,
    LEDGER,
    HOOKS
  }

  @ParameterizedTest(name = "type {0}, {1}")
  @CsvSource({"1, NO_LEDGER", "2, LEDGER", "1, HOOKS", "2, HOOKS"})
  @Tag("exhaustive")
  void eachRerunTakesUpWhereTheLastOneStopped(int type, Help help) throws Exception {
    Change change = new Change(this, type);

    begin(help);
    Interruption stop = () -> sql("SELECT no_such_function()");
    assertThat(failure(() -> mergeInterrupted("hive_merge.apply", stop)))
        .contains("no_such_function");
    change.assertNotMade();

    for (Point point : List.of(Point.STARTED, Point.EXECUTED)) {
      assertThat(attempt(help, Fault.FAIL, point)).contains("injected fault");
      change.assertNotMade();
    }
    assertThat(attempt(help, Fault.ABORT, Point.BEFORE_COMMIT)).contains("aborted");
    change.assertNotMade();

    assertThat(attempt(help, Fault.FAIL, Point.COMMITTED)).contains("injected fault");
    change.assertMade();

    reconnect();
    begin(help);
    assertWritesNothing(help == Help.NO_LEDGER ? "3|0|0|0|3|0|0|0" : Change.COUNTS);
    change.assertMade();
  }

  @Test
  @Tag("exhaustive")
  void aForgottenWriteIsRepeatedUnlessOthersFollowedIt() throws Exception {
    Change change = new Change(this, 1);
    attempt(Help.LEDGER, Fault.FAIL, Point.COMPILED);
    Fault.FORGET.happen(hive);
    assertThat(attempt(Help.LEDGER, Fault.FAIL, Point.COMPILED)).contains("injected fault");
    for (int i = 0; i < 2; i++) {
      sql(
          "INSERT INTO tgt PARTITION (region = 'north') SELECT id, name, row_hash FROM tgt WHERE id < 0");
    }
    Fault.FORGET.happen(hive);

    String refusal = failure(this::merge);

    assertThat(refusal).contains("MERGE_STEP_IN_DOUBT").hasLineCount(1);
    settle(refusal, "redo");
    assertThat(merge()).isEqualTo(Change.COUNTS);
    change.assertMade();
  }

  @Test
  @Tag("exhaustive")
  void aClientThatGoesOnAfterAFailedWriteGetsNoCountsAndNoRecordOfSuccess() throws Exception {
    Change change = new Change(this, 1);
    begin(Help.LEDGER);
    Fault.FAIL.inject(session, Point.EXECUTED, "MERGE");
    assertThat(mergeAloud())
        .anyMatch(answer -> answer.contains("did not commit"))
        .doesNotContain(Change.COUNTS);
    assertThat(asOperator("SELECT state FROM merge_steps"))
        .containsExactlyInAnyOrder("committing", "refused");
    change.assertNotMade();
  }

  private void begin(Help help) throws Exception {
    if (help == Help.HOOKS) {
      resumable("night");
    } else if (help == Help.LEDGER) {
      useLedger(session, "night");
    }
  }

  private String attempt(Help help, Fault fault, Point point) throws Exception {
    begin(help);
    fault.inject(session, point, "MERGE");
    return failure(this::merge);
  }
}
