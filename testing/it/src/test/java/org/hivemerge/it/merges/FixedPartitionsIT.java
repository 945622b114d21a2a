package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user declares that no key changes its partition. Hive 3 reads all partitions all the same. */
@Tag("exhaustive")
class FixedPartitionsIT extends HiveTest {
  private static final boolean IS_CONFINED = Servers.RELEASE == HiveRelease.HIVE4;
  private static final String PLACED = ID_NAME + ", region STRING, day DATE";

  @BeforeEach
  void declare() {
    options.put("fixed_partitions", "true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scd=1 ignore=note         | note STRING, row_hash BIGINT                             |
          overwrite=name            | row_hash BIGINT, valid_from DATE, valid_to DATE          |
          sequence=seq current=live | row_hash BIGINT, valid_from DATE, valid_to DATE          | , live BOOLEAN
          """)
  void noOtherPartitionIsOpened(String given, String bookkeeping, String flag) throws Exception {
    createTarget(
        ID_NAME + ", " + bookkeeping,
        "PARTITIONED BY (region STRING, day DATE" + (flag == null ? "" : flag) + ")");
    options.putAll(parse(given.split(" ", -1)));
    options.put("new_columns", "ignore");
    Path rows =
        stage(
            PLACED + ", seq DATE",
            "1|a|east|2026-01-01|2026-01-01",
            "2|a|east|2026-01-02|2026-01-01",
            "3|a|north|2026-01-01|2026-01-01");
    merge();
    Path north =
        targetFiles().stream()
            .filter(file -> file.toString().matches(".*region=north.*/bucket_[^/]*"))
            .findFirst()
            .orElseThrow();
    byte[] whole = Files.readAllBytes(north);
    Files.write(north, IS_CONFINED ? new byte[] {1, 2, 3} : whole);
    write(
        rows,
        "1|b|east|2026-01-01|2026-02-01",
        "2|a|east|2026-01-02|2026-01-01",
        "4|a|west|2026-01-01|2026-02-01");

    assertThat(merge()).isEqualTo("3|0|1|1|1|0|0|0");

    Files.write(north, whole);
    assertThat(
            sql(
                "SELECT id, name, region FROM tgt"
                    + (flag == null ? "" : " WHERE valid_to IS NULL")))
        .containsExactlyInAnyOrder("1|b|east", "2|a|east", "3|a|north", "4|a|west");
  }

  @Test
  void aDeleteOrAnUnnamedPartitionIsLookedForEverywhere() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT", "PARTITIONED BY (part INT)");
    options.putAll(parse("scd=1", "delete_when=name = 'gone'"));
    Path rows = stage(ID_NAME + ", part INT", "1|a|1", "2|a|\\N", "3|a|3");
    merge();

    write(rows, "1|gone|0", "3|b|3");
    assertThat(merge()).isEqualTo("2|0|0|1|0|1|0|0");
    write(rows, "2|b|\\N");
    assertThat(merge()).isEqualTo("1|0|0|1|0|0|0|0");

    assertThat(target("id, name, part")).containsExactlyInAnyOrder("2|b|NULL", "3|b|3");
    assertRefused("MERGE_BAD_OPTION", List.of("merge.snapshot is false"), "snapshot=true");
  }

  @Test
  void aKeyThatMovesAllTheSameIsDoubledAndCheckFindsIt() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT", "PARTITIONED BY (part INT)");
    options.put("scd", "1");
    Path rows = stage(ID_NAME + ", part INT", "1|a|1");
    merge();
    write(rows, "1|a|2");

    merge();

    assertThat(target("part")).hasSize(IS_CONFINED ? 2 : 1).contains("2");
    assertThat(faultsInTarget()).hasSize(IS_CONFINED ? 1 : 0);
  }

  @Test
  void aSourceThatGainsAPartitionAfterItsListDoublesNoKey() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT", "PARTITIONED BY (part INT)");
    options.put("scd", "1");
    Path rows = stage(ID_NAME + ", part INT", "1|a|1", "2|a|2");
    merge();
    write(rows, "1|b|1");
    Interruption arrival = () -> write(rows, "1|b|1", "2|b|2");

    if (IS_CONFINED) {
      assertThat(failure(() -> mergeInterrupted("enter_compare", arrival)))
          .contains("MERGE_CONFLICT", "src changed during the merge");
      merge();
    } else {
      mergeInterrupted("enter_compare", arrival);
    }

    assertThat(target("id, name, part")).containsExactlyInAnyOrder("1|b|1", "2|b|2");
  }
}
