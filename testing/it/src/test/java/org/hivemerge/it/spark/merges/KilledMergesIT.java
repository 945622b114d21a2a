package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.hivemerge.it.Fault;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Test;

/** Wherever a driver dies, the target and its side tables have all of its merge or none. */
class KilledMergesIT extends BothEnginesTest {
  private static final String FIRST_WRITE = "allocate_table_write_ids";
  private static final List<String> SIDE_TABLES =
      List.of("tgt__events", "tgt__ids", "tgt__rejected");

  private int merges;

  @Test
  void aDriverIsKilledAtEachStep() throws Exception {
    createTarget("sk BIGINT, " + NUMBERED, "PARTITIONED BY (p INT)");
    options.putAll(parse("sequence=seq", "version_id=sk", "max_rejected=0.5"));
    Path rows = stage(ID_NAME + ", p INT, seq INT");
    // Each is a call, and the call after which it is meant. The side tables are written first,
    // and a lock declares each of those writes.
    String[][] steps = {
      {"create_table", FIRST_WRITE},
      {"heartbeat", "get_partition_names"},
      {"lock", "show_locks"},
      {"add_dynamic_partitions", FIRST_WRITE},
      {"add_partitions_req", FIRST_WRITE},
      {"commit_txn", FIRST_WRITE}
    };
    for (String[] step : steps) {
      next(rows);
      kill(step[0], step[1], Mishap.OUTAGE_BEFORE);
      assertMerged(merges - 1);
      use(merges % 2 == 0 ? Runner.HIVE : Runner.SPARK4);
      assertThat(mergeAloud())
          .as(step[0])
          .noneMatch(line -> line.contains("is skipped") || line.contains("MERGE_"));
      assertMerged(merges);
    }

    next(rows);
    kill("commit_txn", FIRST_WRITE, Mishap.OUTAGE_AFTER);
    assertMerged(merges);
    use(Runner.HIVE);
    assertThat(mergeAloud())
        .anyMatch(line -> line.contains("is skipped"))
        .endsWith("2|0|0|1|0|0|0|1");
    use(Runner.SPARK4);
    next(rows);
    merge();
    compact("tgt", "major");
    assertMerged(merges);
    assertThat(faultsInTarget()).isEmpty();
  }

  /** A new version in a new partition, and a bad row. */
  private void next(Path rows) throws Exception {
    merges++;
    write(rows, "1|v%d|%1$d|%1$d".formatted(merges), "\\N|bad|0|" + merges);
    useLedger("run-" + merges);
  }

  private void kill(String call, String after, Mishap mishap) throws Exception {
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri());
        EmbeddedSpark doomed =
            start(launch().set("spark.sql.catalog.acid.uri", proxy.uri()), SparkRelease.SPARK3)) {
      use(connect(doomed));
      proxy.arm(call, after, mishap, doomed::close);
      assertThat(failure(this::merge)).as(call).contains("Spark has ended");
      if (mishap == Mishap.OUTAGE_AFTER) {
        awaitNoTransaction();
      }
    }
    Fault.TIME_OUT.happen(hive);
  }

  private void assertMerged(int count) throws Exception {
    assertThat(history())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, count)
                .mapToObj(i -> "1|v%1$d|%1$d|%2$s".formatted(i, i == count ? "NULL" : i + 1))
                .toList());
    List<String> tables = sql("SHOW TABLES");
    for (String side : SIDE_TABLES) {
      assertThat(tables.contains(side) ? sql("SELECT 1 FROM " + side) : List.of())
          .as(side)
          .hasSize(count);
    }
  }
}
