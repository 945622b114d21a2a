package org.hivemerge.hivesql.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.hivesql.script.PhasePlan;
import org.hivemerge.hivesql.script.Slot;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScansTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      # value columns, MiB in the batch, MiB in the target, keys are picked, MiB for each task
      98,   10,  40, true,  1000
      98,   10,  39, false, 1000
      98,   10,   0, true,  1000
      998,  10, 900, true,  1024
      98,   50, 900, true,
      98,    0, 900, true,
      7,    10, 900, true,
      """)
  void suitsTheScanToTheSizesOfTheTables(
      int width, long batch, long target, boolean picksKeys, Long perTask) {
    String columns =
        IntStream.range(0, width)
            .mapToObj(i -> "; c" + i + " int")
            .collect(Collectors.joining("", "id int", ""));

    HiveWarehouse warehouse = new HiveWarehouse(columns + "; row_hash bigint", columns, "scd=1");
    warehouse.bytes.putAll(Map.of("src", batch << 20, "tgt", target << 20));

    PhasePlan judge = warehouse.plan().judge(Set.of(), "");

    assertThat(judge.statements().get(Slot.JUDGE).contains("LEFT SEMI JOIN")).isEqualTo(picksKeys);
    assertThat(judge.settings().get("tez.grouping.min-size"))
        .isEqualTo(perTask == null ? null : Long.toString(perTask << 20));
  }
}
