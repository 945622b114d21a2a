package org.hivemerge.it.reruns;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.RerunTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** merge.hql as one step of a run. */
class MergeStepIT extends RerunTest {
  @BeforeEach
  void createTable() throws Exception {
    createTarget(ID_NAME + HISTORY);
    options.put("as_of", "2026-01-01");
  }

  @Test
  void isSkippedForItsOwnBatchAndRefusedForAnother() throws Exception {
    Path rows = stage(ID_NAME, "1|a", "1|a", "2|b");
    resumable("night");
    merge("dry_run=true");
    assertThat(Path.of(ledger)).isEmptyDirectory();
    assertThat(merge()).isEqualTo("3|1|2|0|0|0|0|0");
    assertThat(
            asOperator(
                "SELECT step, state, target, source_rows, copies_collapsed, inserted, updated, fingerprint FROM merge_steps WHERE started_at < recorded_at AND query_id <> '' AND transaction_id > 0"))
        // Ledgers hold fingerprints, so no release may compute another one for this batch.
        .containsExactly(
            "merge %1$s.tgt#1|done|%1$s.tgt|3|1|2|0|ad16c8c39c05bb8e639cf4119f461df6"
                .formatted(database));
    asOperator(
        "UPDATE tgt SET name = 'later', row_hash = 7, valid_from = '2026-01-05' WHERE id = 1");

    resumable("night");
    write(rows, "2|b", "1|a");
    assertWritesNothing("3|1|2|0|0|0|0|0", "key=`ID`", "as_of=2026-01-01T00:00Z");

    resumable("night");
    assertRefused("MERGE_STEP_CHANGED", List.of("other options"), "as_of=2026-01-02");
    write(rows, "1|b", "2|a");
    assertRefused("MERGE_STEP_CHANGED", List.of("another batch", "'night'"));
  }

  @Test
  @Tag("exhaustive")
  void isSkippedAfterTheScriptItselfMovedOnFromItsBatch() throws Exception {
    stage(ID_NAME, "1|a");
    sql("CREATE VIEW v AS SELECT * FROM src");
    Path next = Files.createTempDirectory(hive.folder(), "next");
    write(next.resolve("rows"), "1|b");

    for (int attempt = 0; attempt < 2; attempt++) {
      resumable("night");
      assertThat(merge("source=v")).isEqualTo("1|0|1|0|0|0|0|0");
      sql("ALTER TABLE src SET LOCATION '" + next.toUri() + "'");
      assertThat(merge("step=second", "as_of=2026-01-02")).isEqualTo("1|0|0|1|0|0|0|0");
      sql("ALTER TABLE tgt ADD COLUMNS (extra INT)");
    }

    assertThat(history())
        .containsExactlyInAnyOrder("1|a|2026-01-01|2026-01-02", "1|b|2026-01-02|NULL");
  }

  @Test
  @Tag("exhaustive")
  void anOperatorsMarkSkipsItAndALedgerWithoutATokenOnlyRecords() throws Exception {
    stage(ID_NAME);
    asOperator("INSERT INTO merge_steps (run, step, state) VALUES ('night', 'load', 'done')");
    useLedger(session, "night");
    assertWritesNothing("NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL", "step=load");

    useLedger(session, "");
    assertWritesNothing("0|0|0|0|0|0|0|0", "step=load");

    assertThat(asOperator("SELECT substr(run, 1, 9), state, source_rows FROM merge_steps"))
        .containsExactlyInAnyOrder("night|done|NULL", "untitled-|done|0");
  }
}
