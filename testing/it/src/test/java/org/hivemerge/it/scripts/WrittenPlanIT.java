package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.RerunTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A plan is written once, and then runs on many batches. */
class WrittenPlanIT extends RerunTest {
  private List<String> plan;

  @Test
  void onePlanServesEveryBatchADryRunARerunAndALaterErasure() throws Exception {
    createTarget(ID_NAME + HISTORY, "PARTITIONED BY (region STRING)");
    Path rows =
        stage(ID_NAME + ", region STRING, op STRING", "1|a|east|U", "1|a|east|U", "2|a|east|U");
    String script = run("plan.hql", "delete_when=op = 'D;'").get(0);
    plan = HqlScript.statements(script);
    assertThat(script)
        .contains("MERGE INTO `" + database + "`.`tgt` t")
        .doesNotContainPattern("(?m)^SET (?!hivevar:)");
    assertThat(runPlan("as_of=2026-01-01")).isEqualTo("3|1|2|0|0|0|0|0");

    sql("CREATE VIEW person AS SELECT 3 AS id");
    run("erase.hql", "source=person");
    write(rows, "1|b|west|U", "2|\\N|\\N|D;", "3|a|east|U");
    assertThat(runPlan("as_of=2026-01-02", "dry_run=true")).isEqualTo("3|0|0|1|0|1|1|0");
    assertThat(history()).containsExactlyInAnyOrder("1|a|2026-01-01|NULL", "2|a|2026-01-01|NULL");
    resumable("night");
    runPlan("as_of=2026-01-02");
    asOperator("DELETE FROM tgt WHERE region = 'west'");
    resumable("night");
    assertThat(runPlan("as_of=2026-01-02")).as("skipped").isEqualTo("3|0|0|1|0|1|1|0");

    assertThat(history())
        .containsExactlyInAnyOrder("1|a|2026-01-01|2026-01-02", "2|a|2026-01-01|2026-01-02");
    assertThat(failure(() -> runPlan("trim=true")))
        .contains("MERGE_SCHEMA_MISMATCH", "Write it anew")
        .hasLineCount(1);
  }

  @Test
  @Tag("exhaustive")
  void aPlanWithASequenceCreatesTheMemoryAndThenUsesIt() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT, valid_from INT, valid_to INT");
    Path rows = stage(ID_NAME + ", seq INT", "1|a|5", "1|a|15");
    plan = HqlScript.statements(run("plan.hql", "sequence=seq").get(0));
    runPlan();
    write(rows, "1|b|12");
    runPlan();

    assertThat(history()).containsExactlyInAnyOrder("1|a|5|12", "1|b|12|15", "1|a|15|NULL");
  }

  @Test
  @Tag("exhaustive")
  void aPlanFollowsTodaysDefaultsAndShowsKeysOnlyIfAsked() throws Exception {
    createTarget(ID_NAME + ", note STRING, row_hash BIGINT");
    Path rows = stage(ID_NAME, "1|a");
    plan = HqlScript.statements(run("plan.hql", "scd=1", "ignore=note").get(0));
    sql("ALTER TABLE tgt CHANGE note note STRING DEFAULT 'new'");
    runPlan();
    assertThat(target("id, note")).containsExactly("1|new");

    sql("ALTER TABLE tgt SET TBLPROPERTIES ('merge.show_keys'='false')");
    write(rows, "4711|a");
    for (String statement : plan) {
      if (statement.startsWith("MERGE")) {
        assertThat(sql("EXPLAIN " + statement).toString())
            .contains("MERGE_CONFLICT")
            .doesNotContain("Key:");
      }
      sql(statement);
    }
    assertThat(failure(() -> run("plan.hql", "scd=1", "ignore=note", "step='a--b'")))
        .contains("MERGE_BAD_OPTION: merge.step");
  }

  private String runPlan(String... variables) throws SQLException {
    session.setVariables("merge.", parse(variables));
    return joined(session.runAll(plan)).get(0);
  }
}
