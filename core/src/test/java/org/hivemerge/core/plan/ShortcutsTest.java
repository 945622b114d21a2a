package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.plan.Plans.add;
import static org.hivemerge.core.plan.Plans.plan;

import java.util.stream.IntStream;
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
      assertThat(write).doesNotContain("disturbed");
    } else {
      assertThat(write).contains("AND (disturbed OR t.`part` " + list + ")");
    }
  }

  @Test
  void namesUpTo200Partitions() {
    assertThat(writeInto("int", numbers(200))).contains("disturbed", "199");
    assertThat(writeInto("int", numbers(201))).doesNotContain("disturbed");
    assertThat(writeInto("int", numbers(5_000))).doesNotContain("disturbed");
  }

  @Test
  void samplesHashesInThePartitionsOfTheChangedKeys() {
    MergePlan plan =
        plan("id int; row_hash bigint; part int PARTITION", "id int; part int", "scd=1");
    Findings findings = add(new Findings(), "update", 1, 1, null);
    assertThat(plan.sample(findings).statements().get(Slot.SAMPLE_HASHES)).doesNotContain(" IN (");

    findings.addExample(Findings.PARTITION, "7");

    assertThat(plan.sample(findings).statements().get(Slot.SAMPLE_HASHES))
        .contains("WHERE t.`part` IN (7)");
  }

  private static String[] numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
  }

  private static String writeInto(String partitionType, String... partitions) {
    Findings findings = add(new Findings(), "delete", 1, 1, null);
    for (String partition : partitions) {
      findings.addExample(Findings.PARTITION, partition);
    }
    return plan(
            "id int; row_hash bigint; part " + partitionType + " PARTITION",
            "id int; part " + partitionType,
            "scd=1")
        .apply(findings, "true", "true", "disturbed")
        .statements()
        .get(Slot.APPLY);
  }
}
