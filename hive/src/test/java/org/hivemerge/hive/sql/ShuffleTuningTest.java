package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.findings.Summaries.add;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShuffleTuningTest {
  private static final String LIMIT = "hive.auto.convert.join.noconditionaltask.size";

  private final Map<String, String> server =
      new HashMap<>(Map.of(LIMIT, "10000000", "hive.tez.container.size", "-1"));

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

    assertThat(write(edit, rows).get(LIMIT)).isEqualTo(limit);
  }

  @Test
  void keepsAValueThatSomeoneChose() {
    server.put(LIMIT, "100000");

    assertThat(write(EditKind.REMOVE, 1_000_000)).doesNotContainKey(LIMIT);
  }

  private Map<String, String> write(EditKind edit, long rows) {
    Findings findings = new Findings();
    for (Finding finding : List.of(Outcome.UPDATE, edit, EditKind.ADD)) {
      add(findings, finding, rows, rows, 0);
    }

    boolean closes = edit == EditKind.END;
    HiveWarehouse warehouse =
        new HiveWarehouse(
            "id int; row_hash bigint; "
                + (closes ? "valid_from date; valid_to date; " : "")
                + "part int",
            "id int; part int",
            closes ? "" : "scd=1");
    warehouse.settings.putAll(server);
    return warehouse.apply(findings).settings();
  }
}
