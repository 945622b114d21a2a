package org.hivemerge.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Other writers that commit at the last moment: after a merge has made all its own checks. */
class RivalsIT extends LakeTest {
  @ParameterizedTest
  @EnumSource
  void ofTwoMergesThatInsertOneKeyExactlyOneDoes(Format format) throws Exception {
    load(format);
    stage(ID_NAME, "7|ours");
    sql("CREATE VIEW theirs AS SELECT 7 AS id, 'theirs' AS name");

    assertLosesTo(
        "CALL hive_merge.merge(target => 'tgt', source => 'theirs', key => 'id', scd => 1)");

    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b", "7|theirs");
    assertThat(merge()).isEqualTo("1|0|0|1|0|0|0|0");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b", "7|ours");
  }

  @Tag("core")
  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_2_MERGE_ON_READ", "DELTA"})
  void aMergeThatChangesNothingStillStopsAnOlderOne(Format format) throws Exception {
    load(format);
    stage(ID_NAME, "1|older");
    sql("CREATE VIEW theirs AS SELECT 1 AS id, 'a' AS name");

    assertLosesTo(
        "CALL hive_merge.merge(target => 'tgt', source => 'theirs', key => 'id', scd => 1)");

    assertThat(filesWith("older")).as("the loser has deleted its files").isEmpty();
    assertThat(target("name")).containsExactlyInAnyOrder("a", "b");
  }

  @ParameterizedTest
  @EnumSource
  void noPlainStatementOrCompactionIsLostOrUndone(Format format) throws Exception {
    load(format);
    stage(ID_NAME, "1|ours", "7|ours");

    assertLosesTo("INSERT INTO tgt VALUES (7, 'theirs', NULL)");
    assertLosesTo("DELETE FROM tgt WHERE id = 7");
    assertLosesTo("UPDATE tgt SET name = 'theirs', row_hash = row_hash(id, 'theirs') WHERE id = 2");
    assertLosesTo(
        format.isDelta()
            ? "OPTIMIZE tgt ZORDER BY (id)"
            : "CALL ice.system.rewrite_data_files(table => '%s.tgt', options => map('rewrite-all', 'true'))"
                .formatted(database));
    assertLosesTo("ALTER TABLE tgt ADD COLUMNS (note STRING)");

    merge("ignore=note");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|ours", "2|theirs", "7|ours");
  }

  @Test
  void icebergsUpkeepOfSnapshotsAndPropertiesStopsNoMerge() throws Exception {
    load(Format.ICEBERG_3_MERGE_ON_READ);
    stage(ID_NAME, "1|ours");

    try (AutoCloseable unused =
        beforeCommit("ALTER TABLE tgt SET TBLPROPERTIES ('team'='sales')")) {
      merge();
    }

    assertThat(target("id, name")).containsExactlyInAnyOrder("1|ours", "2|b");
    assertThat(sql("SHOW TBLPROPERTIES tgt")).contains("team|sales");
  }

  private void load(Format format) throws Exception {
    use(format);
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    stage(ID_NAME, "1|a", "2|b");
    merge();
    options.put("ledger", folder().resolve("ledger").toUri().toString());
  }

  private void assertLosesTo(String statement) throws Exception {
    try (AutoCloseable unused = beforeCommit(statement)) {
      assertThat(failure(this::merge)).contains("MERGE_CONFLICT", "has not written it");
    }
  }

  /** The ledger's record of the commit is the last file before it. */
  private AutoCloseable beforeCommit(String statement) {
    AtomicBoolean hasStarted = new AtomicBoolean();
    AtomicBoolean hasRun = new AtomicBoolean();
    return WatchedDisk.watch(
        lake,
        file -> {
          if (file.endsWith(".parquet")) {
            hasStarted.set(true);
          } else if (hasStarted.get() && file.contains("/ledger/") && !hasRun.getAndSet(true)) {
            CompletableFuture.runAsync(
                    () -> lake.spark.sql(statement).collect(), work -> new Thread(work).start())
                .join();
          }
        });
  }
}
