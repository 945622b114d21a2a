package org.hivemerge.it.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** ORC's filter skips files that it must read. No result may depend on it. */
@Tag("core")
class OrcFilterIT extends HiveTest {
  @BeforeEach
  void beLarge() throws Exception {
    takeNoTableAsTiny();
  }

  /** These two sort one way in UTF-8, and the other way in UTF-16. */
  private static final String HALF_WIDTH = "ｱ";

  private static final String ASTRAL = "𠮷";

  @BeforeEach
  void askForTheFilter() throws Exception {
    sql("SET hive.optimize.index.filter=true");
    // As for a batch that is too large for a map join.
    sql("SET hive.auto.convert.join=false");
    options.put("scd", "1");
  }

  @Test
  @Tag("exhaustive")
  void aScopeAndAViewSeeTextOfAnyScript() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    stage(ID_NAME, "1|abc", "2|" + HALF_WIDTH, "3|" + HALF_WIDTH, "4|" + ASTRAL);
    merge();
    // A metastore on MariaDB could not keep the character itself.
    sql("CREATE VIEW kept AS SELECT id, name FROM tgt WHERE name = '\\uFF71' AND id < 3");
    assertThat(
            merge(
                "source=kept",
                "snapshot=true",
                "scope=name = '" + HALF_WIDTH + "'",
                "max_delete=1"))
        .isEqualTo("1|0|0|0|1|1|0|0");
    assertThat(target("id")).containsExactlyInAnyOrder("1", "2", "4");
  }

  @Test
  void aMergeAndAnErasureFindAKeyOfAnyScript() throws Exception {
    String columns = "id STRING, name STRING";
    createTarget(columns + ", row_hash BIGINT");
    String insert = "INSERT INTO tgt SELECT id, name, row_hash(id, name) FROM (%s) made";
    sql(
        insert.formatted(
            "SELECT concat('k', n) AS id, md5(CAST(n AS STRING)) AS name FROM (SELECT posexplode(split(space(2999), ' ')) AS (n, x)) a"));
    sql(
        insert.formatted(
            "SELECT id, 'a' AS name FROM (SELECT explode(array('%s', '%s')) AS id) a"
                .formatted(HALF_WIDTH, ASTRAL)));
    stage(columns, ASTRAL + "|b");
    assertThat(run("erase.hql")).containsExactly("1|1|0|1");
    sql(
        insert.formatted(
            "SELECT id, 'a' AS name FROM (SELECT explode(array('%1$s1', '%2$s1')) AS id) a"
                .formatted(HALF_WIDTH, ASTRAL)));
    stage(columns, ASTRAL + "1|b");
    List<String> plan = new ArrayList<>();
    mergeInterrupted(
        "hive_merge.apply", () -> plan.addAll(sql("EXPLAIN ${hivevar:hive_merge.apply}")));
    assertThat(sql("SELECT id, name FROM tgt WHERE length(name) = 1"))
        .containsExactlyInAnyOrder(HALF_WIDTH + "|a", HALF_WIDTH + "1|a", ASTRAL + "1|b");
    if (Servers.RELEASE == HiveRelease.HIVE4) {
      assertThat(plan)
          .as("a key of text keeps its bloom filter")
          .anyMatch(line -> line.contains("in_bloom_filter(concat("));
    }
  }

  @Test
  @Tag("exhaustive")
  void aWrittenPlanFindsAKeyOfAnyScript() throws Exception {
    String columns = "id STRING, name STRING";
    createTarget(columns + ", row_hash BIGINT");
    Path rows = stage(columns, HALF_WIDTH + "|a", ASTRAL + "|a");
    Merging plan = writtenPlan();
    plan.run();

    write(rows, ASTRAL + "|b");
    plan.run();

    assertThat(target("id, name")).containsExactlyInAnyOrder(HALF_WIDTH + "|a", ASTRAL + "|b");
  }

  @Test
  void oldDaysAndFineTimesAreFound() throws Exception {
    String columns = "id DATE, name STRING";
    createTarget(columns + ", row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP");
    String ended = "2026-01-02 00:00:00.000500";
    sql(
        "INSERT INTO tgt SELECT id, 'a', row_hash(id, 'a'), TIMESTAMP '2026-01-01 00:00:00', TIMESTAMP '%s' FROM (SELECT DATE '1500-03-05' AS id) a"
            .formatted(ended));
    stage(columns, "1500-03-05|a");
    merge("scd=2", "as_of=" + ended);
    assertThat(target("name, valid_to")).as("reopened").containsExactly("a|NULL");
  }
}
