package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hivemerge.core.schema.TableSchema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScanTuningTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # KB in the batch, KB in the target, its rows, fetches, keys are picked
          300,  6000, 20000, true,  false
          300,  6000, 20001, true,  true
          300,  6000,      , true,  true
          400,  6000,      , false, true
          300,  6300, 20000, true,  true
          0,    0,         , false, true
          """)
  void foldsTheJobsOfTinyTables(
      long batch, long target, String rows, boolean fetches, boolean picksKeys) {
    HiveWarehouse warehouse =
        new HiveWarehouse("id int; name string; row_hash bigint", "id int; name string", "scd=1");
    warehouse.settings.put("hive.mapjoin.smalltable.filesize", "25000000");
    warehouse.bytes.putAll(Map.of("src", batch * 1000, "tgt", target * 1000));
    if (rows != null) {
      TableSchema table = warehouse.tables.get("tgt");
      warehouse.tables.put(
          "tgt",
          new TableSchema(table.name(), table.kind(), table.columns(), Map.of("numRows", rows), 0));
    }

    String compare = HiveWarehouse.lastOf(warehouse.compare());

    assertThat(Stream.of("merge_pack", "LEFT SEMI JOIN").map(compare::contains))
        .containsExactly(fetches, picksKeys);
  }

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

    PhasePlan compare = warehouse.compare();

    assertThat(HiveWarehouse.lastOf(compare).contains("LEFT SEMI JOIN")).isEqualTo(picksKeys);
    assertThat(compare.settings().get("tez.grouping.min-size"))
        .isEqualTo(perTask == null ? null : Long.toString(perTask << 20));
  }
}
