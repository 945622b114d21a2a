package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.plan.Plans.add;

import java.util.HashMap;
import java.util.Map;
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
      100000,    remove, 2048,
      1000000,   remove, 2048, 96000000
      100000000, remove, 2048, 268435456
      100000000, remove,   -1, 134217728
      1000000,   close,  2048,
      """)
  void broadcastsNarrowRowsAsFarAsTheBatchIsWorthItAndMemoryAllows(
      long rows, String edit, String taskMib, String limit) {
    server.put("hive.tez.container.size", taskMib);

    assertThat(write("part int", edit, rows, 0, 0).get(LIMIT)).isEqualTo(limit);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      # further columns, edit of stored rows, partitions added to, partitions edited, threshold
      part int PARTITION,                       remove, 6, 6, -1
      part int PARTITION,                       remove, 7, 1,
      part int PARTITION,                       remove, 1, 7,
      part int PARTITION,                       close,  3, 3, -1
      part int PARTITION,                       close,  3, 4,
      part int PARTITION; rate double PARTITION, remove, 1, 1,
      code int BUCKET; part int PARTITION,      remove, 1, 1,
      """)
  void leavesOutTheSortOnlyIfAllOpenFilesFitIntoATask(
      String columns, String edit, int added, int edited, String threshold) {
    assertThat(write(columns, edit, 10, added, edited).get(SORT)).isEqualTo(threshold);
  }

  @Test
  void keepsValuesThatSomeoneChose() {
    assertThat(write("part int PARTITION", "remove", 1_000_000, 1, 1)).containsKeys(LIMIT, SORT);

    server.putAll(Map.of(LIMIT, "100000", SORT, "1"));

    assertThat(write("part int PARTITION", "remove", 1_000_000, 1, 1))
        .doesNotContainKeys(LIMIT, SORT);
  }

  @ParameterizedTest
  @CsvSource({"part, true", "valid_from, false", "valid_to, false"})
  void countsOnlyPartitionsThatTheFetchedRowsName(String partition, boolean counts) {
    String target =
        "id int; row_hash bigint; part date; valid_from date; valid_to date"
            .replace(partition + " date", partition + " date PARTITION");
    Findings findings = add(add(new Findings(), "insert", 1, 1, null), "add", 1, 1, null);

    PhasePlan fetch = Plans.plan(target, "id int; part date", "").fetch(findings);

    assertThat(fetch.statements().get(Slot.FETCH).contains("count(DISTINCT")).isEqualTo(counts);
  }

  private Map<String, String> write(String columns, String edit, long rows, int added, int edited) {
    Findings findings = new Findings();
    for (String finding : new String[] {"update", edit, "add", Findings.FETCHED}) {
      add(findings, finding, rows, rows, null);
    }
    findings.total(Findings.FETCHED).events = added;
    for (int partition = 0; partition < edited; partition++) {
      findings.addExample(Findings.PARTITION, Integer.toString(partition));
    }
    boolean closes = edit.equals("close");
    return Plans.plan(
            "id int; row_hash bigint; "
                + (closes ? "valid_from date; valid_to date; " : "")
                + columns,
            "id int; " + columns,
            closes ? "" : "scd=1",
            Map.of(),
            server)
        .apply(findings, "true", "true", "disturbed")
        .settings();
  }
}
