package org.hivemerge.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The table merge_steps. */
class LedgerTableIT extends RerunTest {
  private static final String MARK = "INSERT INTO merge_steps (run, step, state) VALUES ";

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

  private void prune(String before) throws Exception {
    session.setVariables("prune.", Map.of("before", before));
    session.runScript(Servers.script("prune.hql"));
  }

  private List<String> steps(String filter) throws SQLException {
    return sql("SELECT run, step, state FROM merge_steps WHERE " + filter);
  }
}
