package org.hivemerge.it.reruns;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One connection serves one run after another. */
class PooledConnectionIT extends RerunTest {
  @Test
  @Tag("core")
  @Tag("exhaustive")
  void aRetryIsSkippedAndASecondBatchIsASecondStep() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    Path rows = stage(ID_NAME);
    for (int attempt = 0; attempt < 2; attempt++) {
      useLedger(session, "monday");
      write(rows, "1|a");
      assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");
      write(rows, "1|b");
      assertThat(merge()).isEqualTo("1|0|0|1|0|0|0|0");
      if (attempt == 0) {
        useLedger(session, "tuesday");
        write(rows, "1|c");
        merge();
      }
    }
    assertThat(target("name")).containsExactly("c");
    assertThat(asOperator("SELECT substr(step, -2), state FROM merge_steps WHERE run = 'monday'"))
        .containsExactlyInAnyOrder("#1|done", "#2|done");
  }

  @Test
  void anEndedRunLeavesNoHookAndNoToken() throws Exception {
    resumable("night");
    sql("CREATE TABLE a (id INT)");
    List<Path> records = recordFiles();
    session.runScript(Servers.script("end-run.hql"));
    assertThat(sql("SET"))
        .noneMatch(
            line -> line.matches("(?s).*(org.hivemerge.hooks|hive_merge|:merge\\.(run|ledger)).*"));
    assertThat(script("DROP TABLE a", "CREATE TABLE a (id INT)")).isEqualTo("rr");
    assertThat(recordFiles()).isEqualTo(records);
  }
}
