package org.hivemerge.it.reruns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The table merge_steps. */
class LedgerTableIT extends RerunTest {
  private static final String MARK = "INSERT INTO merge_steps (run, step, state) VALUES ";
  private static final String COLUMNS = "(run STRING, step STRING, state STRING)";
  private static final String HANDLER = "STORED BY 'org.hivemerge.ledger.LedgerStorageHandler'";
  private static final String FORMATS =
      "ROW FORMAT SERDE 'org.hivemerge.ledger.table.StepsSerDe'"
          + " STORED AS INPUTFORMAT 'org.hivemerge.ledger.table.StepsInputFormat'"
          + " OUTPUTFORMAT 'org.hivemerge.ledger.table.MarksOutputFormat'";

  @BeforeEach
  void createTable() throws Exception {
    useLedger(session, "");
    session.runScript(Servers.script("ledger.hql"));
  }

  @Test
  void aFilterOnTheRunReadsOnlyThatRun() throws Exception {
    assertThat(sql("SELECT * FROM merge_steps")).isEmpty();
    sql(MARK + "('torn', 'x', 'done')");
    Path torn = recordFiles().get(0);
    Files.writeString(torn, "ORC");
    sql(MARK + "('a', 'x', 'done'), ('a', 'y', 'done'), ('b', 'x', 'DONE'), ('a', 'y', 'redo')");

    assertThat(steps("run = 'a'")).containsExactlyInAnyOrder("a|x|done", "a|y|redo");
    assertThat(steps("'a' = run AND state = 'redo'")).containsExactly("a|y|redo");
    assertThat(steps("run IN ('b', 'c', 'b')")).containsExactly("b|x|done");
    assertThat(steps("run = 'b' OR (run = 'a' AND step = 'x')"))
        .containsExactlyInAnyOrder("a|x|done", "b|x|done");
    assertThat(failure(() -> steps("run = 'a' OR step = 'x'")))
        .contains("MERGE_BAD_LEDGER", torn.toString());

    sql("INSERT INTO merge_steps (run, state) VALUES ('torn', 'pruned')");
    assertThat(steps("run <> 'a'")).containsExactly("b|x|done");
  }

  @Test
  void aBadRowChangesNothing() throws Exception {
    assertThat(failure(() -> sql(MARK + "('a', 'x', 'done'), ('a', 'y', 'finished')")))
        .contains("MERGE_BAD_OPTION", "'finished'");
    assertThat(steps("true")).isEmpty();
  }

  @Test
  void recordsOutliveTheTableUntilTheyArePruned() throws Exception {
    sql(MARK + "('old', 'x', 'done')");
    Files.setLastModifiedTime(
        recordFiles().get(0),
        java.nio.file.attribute.FileTime.from(Instant.parse("2020-01-30T23:59:00Z")));
    sql(MARK + "('new', 'x', 'done')");
    sql("ALTER TABLE merge_steps SET TBLPROPERTIES ('external.table.purge'='true')");
    assertThat(failure(() -> sql("DROP TABLE merge_steps"))).contains("MERGE_BAD_LEDGER");
    sql("ALTER TABLE merge_steps SET TBLPROPERTIES ('external.table.purge'='false')");
    sql("DROP TABLE merge_steps");
    createTable();
    assertThat(steps("true")).hasSize(2);

    assertThat(failure(() -> prune("2999-01-01"))).contains("a time in the past");
    prune("2020-01-31");

    assertThat(steps("true")).containsExactly("new|x|done");
  }

  @Test
  void noPropertyOrSettingLeadsATableToAnotherFolder() throws Exception {
    // Each branch of a union writes to a path of its own.
    sql(
        "INSERT INTO merge_steps (run, step, state) SELECT 'a', 'x', 'done' UNION ALL SELECT 'a', 'y', 'done'");
    List<Path> records = recordFiles();
    String other = "'" + ledger + "'";
    String disguise = "('location'=" + other + ", 'name'='" + database + ".merge_steps')";
    sql("SET hive_merge.table.ledger=" + ledger);

    createOwn("by_table", HANDLER, "TBLPROPERTIES " + disguise);
    createOwn("by_serde", HANDLER + " WITH SERDEPROPERTIES " + disguise, "");
    createOwn("no_handler", FORMATS, "");
    sql(
        "CREATE TEMPORARY EXTERNAL TABLE short_lived %s %s TBLPROPERTIES %s"
            .formatted(COLUMNS, HANDLER, disguise));

    SoftAssertions all = new SoftAssertions();
    for (String statement :
        List.of(
            "SELECT * FROM by_table",
            "SELECT * FROM by_serde",
            "SELECT * FROM no_handler",
            "SELECT * FROM short_lived",
            "INSERT INTO by_table VALUES ('a', 'x', 'redo')",
            "INSERT INTO no_handler VALUES ('a', NULL, 'pruned')")) {
      all.assertThat(catchThrowable(() -> sql(statement)))
          .as(statement)
          .hasMessageContaining("MERGE_BAD_LEDGER");
    }
    all.assertAll();
    assertThat(recordFiles()).hasSize(2).isEqualTo(records);
  }

  @Test
  void noPropertyOrSettingForgesTheUser() throws Exception {
    sql("SET hive_merge.table.user=boss");
    sql("SET hive_merge.table.ledger=" + ledger);
    sql(
        "CREATE EXTERNAL TABLE other_handler %s %s LOCATION '%s' TBLPROPERTIES ('storage_handler'='%s')"
            .formatted(
                COLUMNS,
                FORMATS,
                ledger,
                "org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler"));

    assertThat(failure(() -> sql("INSERT INTO other_handler VALUES ('a', 'y', 'done')")))
        .contains("MERGE_BAD_LEDGER");
    sql(MARK + "('a', 'x', 'done')");

    assertThat(sql("SELECT step, user_name FROM merge_steps")).containsExactly("x|tester");
  }

  private void createOwn(String table, String storage, String properties) throws Exception {
    Path folder = Files.createTempDirectory(hive.folder(), table);
    // Hive does not ask the input format of an empty folder.
    Files.writeString(folder.resolve("file"), "x");
    sql(
        "CREATE EXTERNAL TABLE %s %s %s LOCATION '%s' %s"
            .formatted(table, COLUMNS, storage, folder, properties));
  }

  private void prune(String before) throws Exception {
    session.setVariables("prune.", Map.of("before", before));
    session.runScript(Servers.script("prune.hql"));
  }

  private List<String> steps(String filter) throws SQLException {
    return sql("SELECT run, step, state FROM merge_steps WHERE " + filter);
  }
}
