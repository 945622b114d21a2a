package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.findings.Summaries.oneOfEach;

import java.util.stream.IntStream;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.timeline.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShortcutsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          int    | 7,-3                       | IN (-3, 7)
          date   | 2026-01-31                 | IN (DATE '2026-01-31')
          string | New York,a.b               | IN ('New York', 'a.b')
          int    | 7,                         |
          date   | 1500-01-01                 |
          string | a,__HIVE_DEFAULT_PARTITION__ |
          string | a,it's                     |
          string | "a "                       |
          double | 1.5                        |
          """)
  void namesPartitionsOnlyByValuesThatEveryPartOfHiveReadsAlike(
      String type, String names, String list) {
    String write = writeInto(type, names.split(",", -1));

    if (list == null) {
      assertThat(write).doesNotContain("concurrent_writes");
    } else {
      assertThat(write)
          .contains("AND (merge_phase('concurrent_writes') = 'found' OR t.`part` " + list + ")");
    }
  }

  @Test
  void namesUpTo200Partitions() {
    assertThat(writeInto("int", numbers(200))).contains("concurrent_writes", "199");
    assertThat(writeInto("int", numbers(201))).doesNotContain("concurrent_writes");
    assertThat(writeInto("int", numbers(5_000))).doesNotContain("concurrent_writes");
  }

  private static String[] numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
  }

  private static String writeInto(String partitionType, String... partitions) {
    Findings findings = oneOfEach(Outcome.DELETE);
    for (String partition : partitions) {
      findings.addExample(Count.PARTITION, partition);
    }
    // Without a hash, the partitions are the only shortcut.
    return new HiveWarehouse(
            "id int; part " + partitionType + " PARTITION",
            "id int; part " + partitionType,
            "scd=1 hash=none")
        .apply(findings)
        .statements()
        .get(0);
  }
}
