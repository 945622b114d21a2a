package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The plans that the release wrote run on the tables that it wrote. */
class ReleasedPlansIT extends ReleasedTest {
  private Path plan;

  @BeforeEach
  void install() throws Exception {
    options.clear();
    installAsReleased();
  }

  @Test
  void type1RunsUntilItsFingerprintNoLongerFits() throws Exception {
    choosePlan("type1");
    load("type1");
    stage(ID_NAME, "1|a", "2|b", "2|b", "4|a");

    assertThat(runPlan()).isEqualTo("4|1|1|1|1|0|0|0");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b", "3|a", "4|a");

    stage("id BIGINT, name STRING", "1|b");
    assertThat(failure(this::runPlan)).contains("MERGE_SCHEMA_MISMATCH", "Write it anew");
  }

  @Test
  @Tag("exhaustive")
  void type2TakesASnapshotAtTheTimeOfItsRun() throws Exception {
    choosePlan("type2_snapshot");
    load("type2_snapshot");
    stage(ID_NAME, "1|a", "2|b", "4|a");

    assertThat(runPlan("as_of=2026-01-02")).isEqualTo("3|0|1|1|1|1|0|0");
    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|2026-01-01|NULL",
            "2|a|2026-01-01|2026-01-02",
            "2|b|2026-01-02|NULL",
            "3|a|2026-01-01|2026-01-02",
            "4|a|2026-01-02|NULL");
  }

  @Test
  @Tag("exhaustive")
  void type1WithASequenceUsesTheSideTables() throws Exception {
    runOnLateEvents(1);
  }

  @Test
  void type2WithASequenceUsesTheSideTables() throws Exception {
    runOnLateEvents(2);
  }

  private void runOnLateEvents(int type) throws Exception {
    choosePlan("type" + type + "_sequence");
    loadWithMemory(type);
    stageLateEvents();

    assertThat(runPlan()).as("one row is suppressed").startsWith("8|").endsWith("|1|0");
    assertLateEventsLanded(type);
  }

  /** A plan names its database. */
  private void choosePlan(String name) throws Exception {
    plan = RELEASE.resolve("plans/" + name + ".hql");
    sql("CREATE DATABASE released_" + name);
    sql("USE released_" + name);
  }

  private String runPlan(String... variables) throws Exception {
    setOptions(variables);
    return joined(session.runScript(plan)).get(0);
  }
}
