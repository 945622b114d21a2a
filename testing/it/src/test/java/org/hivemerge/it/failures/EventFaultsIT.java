package org.hivemerge.it.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.RerunTest;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A merge with a sequence has two writes: the memory's, and then the target's. */
@Tag("exhaustive")
class EventFaultsIT extends RerunTest {
  private final String toMemory = " INTO `" + database + "`.`tgt__events`";
  private final String toTarget = "MERGE INTO `" + database + "`.`tgt`";
  private Path rows;

  @ParameterizedTest(name = "type {0}, hooks: {1}")
  @CsvSource({"1, false", "2, true"})
  @Tag("exhaustive")
  void eachRerunTakesUpWhereTheLastOneStopped(int type, boolean hooks) throws Exception {
    create(type);
    write(rows, "1|a|5", "1|a|15");
    stop(hooks, "first", Fault.FAIL, Point.COMMITTED, "CREATE TABLE IF NOT EXISTS");
    merge();
    List<String> before = table(type);

    write(rows, "1|b|12", "2|c|1", "1|d|20");
    String remember = (type == 1 ? "MERGE" : "INSERT") + toMemory;
    stop(hooks, "second", Fault.ABORT, Point.BEFORE_COMMIT, remember);
    stop(hooks, "second", Fault.FAIL, Point.COMMITTED, remember);
    stop(hooks, "second", Fault.ABORT, Point.BEFORE_COMMIT, toTarget);
    assertThat(table(type)).isEqualTo(before);
    options.put("oldest_event", "1");
    stop(
        hooks,
        "second",
        Fault.FAIL,
        Point.COMMITTED,
        "ALTER TABLE `" + database + "`.`tgt__events`");
    merge();

    assertThat(table(type))
        .isEqualTo(
            type == 1
                ? List.of("1|d", "2|c")
                : List.of("1|a|15|20", "1|a|5|12", "1|b|12|15", "1|d|20|NULL", "2|c|1|NULL"));
  }

  @ParameterizedTest(name = "type {0}")
  @ValueSource(ints = {1, 2})
  void aBatchThatOvertakesAnUnfinishedOneIsToldWhichToRun(int type) throws Exception {
    create(type);
    write(rows, "1|a|5");
    useLedger(session, "monday");
    Fault.FAIL.inject(session, Point.STARTED, toTarget);
    assertThat(failure(this::merge)).contains("injected fault");

    write(rows, "1|b|3");
    useLedger(session, "tuesday");
    assertRefused(
        "MERGE_CONFLICT",
        List.of("id = 1 (from " + database + ".src", "in run 'monday'", "Run that batch again"));
    write(rows, "1|b|3", "1|a|5");
    merge();

    assertThat(table(type))
        .isEqualTo(type == 1 ? List.of("1|a") : List.of("1|a|5|NULL", "1|b|3|5"));
  }

  @Test
  void ofTwoMergesThatComparedAtOnceTheSecondWritesNothing() throws Exception {
    create(2);
    write(rows, "1|a|5");
    sql("CREATE VIEW other AS SELECT id, 'b' AS name, seq FROM src");
    Interruption rival =
        () -> {
          try (HiveSession second = newSession()) {
            merge(second, "source=other");
          }
        };

    assertThat(failure(() -> mergeInterrupted("enter_remember", rival)))
        .contains("MERGE_CONFLICT", "changed during the merge");
    assertThat(history()).containsExactly("1|b|5|NULL");
    assertThat(sql("SELECT event_hash FROM tgt__events")).isEqualTo(target("row_hash"));
  }

  private void create(int type) throws Exception {
    createTarget(
        ID_NAME + ", row_hash BIGINT" + (type == 2 ? ", valid_from INT, valid_to INT" : ""));
    options.putAll(parse("scd=" + type, "sequence=seq"));
    rows = stage(ID_NAME + ", seq INT");
  }

  private void stop(boolean hooks, String token, Fault fault, Point point, String statement)
      throws Exception {
    if (hooks) {
      resumable(token);
    }
    fault.inject(session, point, statement);
    assertThat(failure(this::merge)).containsAnyOf("injected fault", "aborted");
  }

  private List<String> table(int type) throws SQLException {
    return (type == 2 ? history() : target("id, name")).stream().sorted().toList();
  }
}
