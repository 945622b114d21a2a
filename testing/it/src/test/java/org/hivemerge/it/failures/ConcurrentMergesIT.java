package org.hivemerge.it.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.Change;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.Paused;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two writers are inside their writes at the same time. */
class ConcurrentMergesIT extends RerunTest {
  @ParameterizedTest(name = "partitioned: {0}")
  @ValueSource(booleans = {true, false})
  @Tag("exhaustive")
  void twoMergesNeverInsertOneKey(boolean partitioned) throws Exception {
    createTarget(
        partitioned ? "id INT" + HISTORY : ID_NAME + HISTORY,
        partitioned ? "PARTITIONED BY (name STRING)" : "");
    stage(ID_NAME, "1|a");
    sql("CREATE VIEW other AS SELECT id, 'b' AS name FROM src");
    options.put("as_of", "2026-01-01");

    try (HiveSession first = newSession();
        HiveSession second = newSession()) {
      Paused<String> writing =
          new Paused<>(first, Point.BEFORE_COMMIT, "MERGE", () -> merge(first));
      assertThat(history()).isEmpty();
      Future<String> rival = Paused.inBackground(() -> merge(second, "source=other"));
      Paused.await(() -> rival.isDone() || aWriteWaits(session));

      assertThat(writing.resume()).isEqualTo("1|0|1|0|0|0|0|0");
      assertThat(failure(() -> Paused.result(rival))).contains("MERGE_CONFLICT");
    }
    assertThat(history()).containsExactly("1|a|2026-01-01|NULL");

    assertThat(merge("source=other", "as_of=2026-01-02")).isEqualTo("1|0|0|1|0|0|0|0");
  }

  @ParameterizedTest(name = "type {0}")
  @ValueSource(ints = {1, 2})
  @Tag("exhaustive")
  void aDuplicateMadeWithAPlainInsertIsReportedAndRepaired(int type) throws Exception {
    Change change = new Change(this, type);
    useLedger(session, "night");
    Paused<String> writing = new Paused<>(session, Point.BEFORE_COMMIT, "MERGE", this::merge);
    asOperator(
        "INSERT INTO tgt PARTITION (region = 'north') VALUES (3, 'r', 7"
            + (type == 2 ? ", '2026-01-02', NULL)" : ")"));

    assertThat(failure(writing::resume))
        .contains("MERGE_DUPLICATE_WRITTEN", "1 key, such as id = 3", "repair.hql")
        .hasLineCount(1);
    assertRefused("MERGE_BAD_TARGET", List.of("id = 3"));

    session.setVariables(
        "repair.",
        parse(
            "target=tgt",
            "key=id",
            "hash=row_hash",
            "valid_to=" + (type == 2 ? "valid_to" : "NULL")));
    List<String> printed = new ArrayList<>();
    for (String statement : HqlScript.statements(Servers.script("repair.hql"))) {
      printed.addAll(sql(statement));
    }
    assertThat(printed).singleElement().asString().startsWith("3|r|7|");
    change.assertMade();
  }

  @Test
  @Tag("exhaustive")
  void aPlainInsertOfOtherKeysIsNoFault() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    stage(ID_NAME, "1|a");
    Paused<String> writing =
        new Paused<>(session, Point.BEFORE_COMMIT, "MERGE", () -> merge("scd=1", "key=id, name"));
    asOperator("INSERT INTO tgt VALUES (2, 'r', 7)");

    assertThat(writing.resume()).isEqualTo("1|0|1|0|0|0|0|0");
  }
}
