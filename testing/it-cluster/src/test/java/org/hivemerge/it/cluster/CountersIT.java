package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The largest jobs stay within a stock Tez's 120 counters, with those that HDFS and YARN add. */
class CountersIT extends ClusterTest {
  private static final String COLUMNS =
      "id STRING, name STRING, seq BIGINT, op STRING, region STRING";

  @Test
  void eventsWithErasedKeysPartitionsBucketsAndBloomFilters() throws Exception {
    alice.run(
        "CREATE TABLE tgt (id INT, name STRING, note STRING DEFAULT 'new', row_hash BIGINT,"
            + " valid_from BIGINT, valid_to BIGINT) PARTITIONED BY (region STRING)"
            + " CLUSTERED BY (id) INTO 2 BUCKETS"
            + ACID);
    // Enough keys that the next batch is small beside them.
    stage(COLUMNS, IntStream.range(1, 400).mapToObj(id -> id + "|a|2|U|e").toArray(String[]::new));
    mergeEvents();
    alice.run("CREATE VIEW listed AS SELECT 3 AS id");
    assertThat(alice.report("erase.hql", "target=tgt", "source=listed", "key=id"))
        .startsWith("1|1|1|");

    // Key 5's start moves, so that the write has all three clauses.
    stage(COLUMNS, "1|b|4|U|e", "2|a|4|D|e", "3|b|4|U|e", "0|a|4|U|e", "5|a|1|U|e");
    alice.run("SET hive.auto.convert.join=false");
    try {
      mergeEvents();
    } finally {
      alice.run("SET hive.auto.convert.join=true");
    }

    assertThat(alice.run("SELECT id, name, valid_from FROM tgt WHERE id < 6 AND valid_to = 999"))
        .containsExactlyInAnyOrder("0|a|4", "1|b|4", "4|a|2", "5|a|1");
  }

  private void mergeEvents() throws Exception {
    alice.merge(
        "scd=2",
        "sequence=seq",
        "delete_when=op = 'D'",
        "ignore=note",
        "open_end=999",
        "new_columns=ignore");
  }
}
