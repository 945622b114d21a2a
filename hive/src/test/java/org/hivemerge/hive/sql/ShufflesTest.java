package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.findings.Summaries.add;
import static org.hivemerge.core.findings.Summaries.oneOfEach;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShufflesTest {
  private static final String LIMIT = "hive.auto.convert.join.noconditionaltask.size";
  private static final String SORT = "hive.optimize.sort.dynamic.partition.threshold";

  private final Map<String, String> server =
      new HashMap<>(Map.of(LIMIT, "10000000", SORT, "0", "hive.tez.container.size", "-1"));

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      # rows of 3 columns to add, edit of stored rows, MiB of a task, bytes to broadcast
      100000,    REMOVE, 2048,
      1000000,   REMOVE, 2048, 96000000
      100000000, REMOVE, 2048, 268435456
      100000000, REMOVE,   -1, 134217728
      1000000,   END,    2048,
      """)
  void broadcastsNarrowRowsAsFarAsTheBatchIsWorthItAndMemoryAllows(
      long rows, EditKind edit, String taskMib, String limit) {
    server.put("hive.tez.container.size", taskMib);

    assertThat(write("part int", edit, rows, 0, 0).get(LIMIT)).isEqualTo(limit);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      # further columns, edit of stored rows, partitions added to, partitions edited, threshold
      part int PARTITION,                       REMOVE, 6, 6, -1
      part int PARTITION,                       REMOVE, 7, 1,
      part int PARTITION,                       REMOVE, 1, 7,
      part int PARTITION,                       END,    3, 3, -1
      part int PARTITION,                       END,    3, 4,
      part int PARTITION; rate double PARTITION, REMOVE, 1, 1,
      code int BUCKET; part int PARTITION,      REMOVE, 1, 1,
      """)
  void leavesOutTheSortOnlyIfAllOpenFilesFitIntoATask(
      String columns, EditKind edit, int added, int edited, String threshold) {
    assertThat(write(columns, edit, 10, added, edited).get(SORT)).isEqualTo(threshold);
  }

  @Test
  void keepsValuesThatSomeoneChose() {
    assertThat(write("part int PARTITION", EditKind.REMOVE, 1_000_000, 1, 1))
        .containsKeys(LIMIT, SORT);

    server.putAll(Map.of(LIMIT, "100000", SORT, "1"));

    assertThat(write("part int PARTITION", EditKind.REMOVE, 1_000_000, 1, 1))
        .doesNotContainKeys(LIMIT, SORT);
  }

  @ParameterizedTest
  @CsvSource({"part, true", "valid_from, false", "valid_to, false"})
  void countsOnlyPartitionsThatTheFetchedRowsName(String partition, boolean counts) {
    String target =
        "id int; row_hash bigint; part date; valid_from date; valid_to date"
            .replace(partition + " date", partition + " date PARTITION");
    Findings findings = oneOfEach(Outcome.INSERT, EditKind.ADD);

    PhasePlan fetch = new HiveWarehouse(target, "id int; part date", "").fetch(findings);

    assertThat(HiveWarehouse.lastOf(fetch).contains("count(DISTINCT")).isEqualTo(counts);
  }

  private Map<String, String> write(
      String columns, EditKind edit, long rows, int added, int edited) {
    Findings findings = new Findings();
    for (Finding finding : List.of(Outcome.UPDATE, edit, EditKind.ADD)) {
      add(findings, finding, rows, rows, 0);
    }
    findings.add(Count.FETCHED, new Total(rows, 0, added, 0, BigDecimal.ZERO));
    for (int partition = 0; partition < edited; partition++) {
      findings.addExample(Count.PARTITION, Integer.toString(partition));
    }
    boolean closes = edit == EditKind.END;
    HiveWarehouse warehouse =
        new HiveWarehouse(
            "id int; row_hash bigint; "
                + (closes ? "valid_from date; valid_to date; " : "")
                + columns,
            "id int; " + columns,
            closes ? "" : "scd=1");
    warehouse.settings.putAll(server);
    return warehouse.apply(findings).settings();
  }
}
