package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Test;

/** scripts/repair.hql. ConcurrentMergesIT runs it after a real race, in both types. */
class RepairIT extends HiveTest {
  private static final String ROWS = "concat_ws(' ', id, CAST(part AS STRING), name)";

  private final List<String> errors = new ArrayList<>();

  @Test
  void deletesOnlyTheLaterOpenRowsOfWholeKeys() throws Exception {
    createTarget(
        "id STRING, part INT, name STRING, row_hash BIGINT, valid_to DATE",
        "PARTITIONED BY (region STRING)");
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('merge.open_end'='9999-12-31')");
    sql("CREATE TABLE hive_merge_repair_surplus (own INT)");
    sql("SET hive.exec.dynamic.partition.mode=nonstrict");
    sql("SET hive.optimize.index.filter=true");
    // The twins are the first rows of their partitions, and so have the same ROW__ID.
    sql(
        """
        INSERT INTO tgt PARTITION (region) VALUES
          ('twin', 1, 'any', 7, '9999-12-31', 'north'), ('twin', 1, 'any', 7, NULL, 'south'),
          ('twin', 1, 'closed', 7, '2026-01-01', 'west'),
          ('ｱ', 1, 'first', 7, '9999-12-31', 'east'), ('𠮷', 1, 'first', 7, NULL, 'east'),
          ('far', 1, 'first', 7, '9000-01-01', 'east'),
          (NULL, 1, 'first', 7, NULL, 'east'), ('half', NULL, 'first', 7, NULL, 'east')""");
    sql(
        """
        INSERT INTO tgt PARTITION (region) VALUES
          ('ｱ', 1, 'later', 7, '9999-12-31', 'east'), ('𠮷', 1, 'later', 7, '9999-12-31', 'east'),
          ('far', 1, 'later', 7, '9000-01-01', 'east'),
          (NULL, 1, 'later', 7, NULL, 'east'), ('half', NULL, 'later', 7, NULL, 'east')""");
    session.setVariables(
        "repair.", parse("target=`tgt`", "key=id, `part`", "hash=row_hash", "valid_to=valid_to"));

    assertThat(repairWithForce()).hasSize(3);
    assertThat(errors).isEmpty();
    assertThat(target(ROWS))
        .containsExactlyInAnyOrder(
            "twin 1 any",
            "twin 1 closed",
            "ｱ 1 first",
            "𠮷 1 first",
            "far 1 first",
            "far 1 later",
            "1 first",
            "1 later",
            "half first",
            "half later");

    sql("SET hivevar:merge.open_end=31.12.9999");
    assertThat(repairWithForce()).isEmpty();
    assertThat(errors).hasSize(2).allMatch(error -> error.contains("MERGE_BAD_OPTION"));

    sql("SET hivevar:merge.open_end=9000-01-01");
    assertThat(repairWithForce()).singleElement().asString().startsWith("far|1|later|");
    assertThat(target(ROWS)).hasSize(9).doesNotContain("far 1 later");
    assertThat(sql("SHOW TABLES")).contains("hive_merge_repair_surplus");
  }

  /** Goes on after an error, like Beeline with --force, and returns what was printed. */
  private List<String> repairWithForce() throws Exception {
    List<String> printed = new ArrayList<>();
    for (String statement : HqlScript.statements(Servers.script("repair.hql"))) {
      try {
        printed.addAll(sql(statement));
      } catch (SQLException e) {
        errors.add(e.getMessage());
      }
    }
    return printed;
  }
}
