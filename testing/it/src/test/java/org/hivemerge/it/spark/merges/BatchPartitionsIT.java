package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A user declares to Spark's merge that no key changes its partition. */
class BatchPartitionsIT extends BothEnginesTest {
  @BeforeEach
  void declare() {
    options.remove("source");
    options.put("fixed_partitions", "true");
  }

  @ParameterizedTest
  @EnumSource
  void noOtherPartitionIsOpened(SparkRelease release) throws Exception {
    createTarget(NUMBERED, "PARTITIONED BY (region STRING, day DATE)");
    String rows = "SELECT * FROM VALUES %s AS given(id, name, region, day)";
    mergeQuery(
        spark(release),
        rows.formatted(
            "(1, 'a', 'a/b', '2026-01-01'), (2, 'a', 'a/b', '2026-01-02'), (3, 'a', 'north', '2026-01-01')"),
        "as_of=1");
    Path north =
        targetFiles().stream()
            .filter(file -> file.toString().matches(".*region=north.*/bucket_[^/]*"))
            .findFirst()
            .orElseThrow();
    byte[] whole = Files.readAllBytes(north);
    Files.write(north, new byte[] {1, 2, 3});

    assertThat(
            mergeQuery(
                spark(release),
                rows.formatted(
                    "(1, 'b', 'a/b', '2026-01-01'), (2, 'a', 'a/b', '2026-01-02'), (4, 'a', 'west', '2026-01-01')"),
                "as_of=2"))
        .containsExactly("3|0|1|1|1|0|0|0");

    Files.write(north, whole);
    assertThat(sql("SELECT id, name, region FROM tgt WHERE valid_to IS NULL"))
        .containsExactlyInAnyOrder("1|b|a/b", "2|a|a/b", "3|a|north", "4|a|west");
  }

  @Test
  void aDeleteOrAnUnnamedPartitionIsLookedForEverywhere() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT", "PARTITIONED BY (part INT)");
    options.putAll(parse("scd=1", "delete_when=name = 'gone'"));
    mergeValues("(1, 'a', 1), (2, 'a', NULL), (3, 'a', 3)");

    assertThat(mergeValues("(1, 'gone', 0), (3, 'b', 3)")).containsExactly("2|0|0|1|0|1|0|0");
    assertThat(mergeValues("(2, 'b', NULL), (3, 'b', 3)")).containsExactly("2|0|0|1|1|0|0|0");

    assertThat(target("id, name, part")).containsExactlyInAnyOrder("2|b|NULL", "3|b|3");
  }

  @Test
  void aNewVersionIdIsAboveThoseOfAllPartitions() throws Exception {
    createTarget(NUMBERED + ", sk BIGINT", "PARTITIONED BY (part INT)");
    sql("INSERT INTO tgt VALUES (1, 'a', row_hash(1, 'a', 1), 1, NULL, 70, 1)");
    options.putAll(parse("version_id=sk", "as_of=2"));

    mergeValues("(2, 'a', 2)");

    assertThat(target("id, sk")).containsExactlyInAnyOrder("1|70", "2|71");
  }

  private List<String> mergeValues(String rows) throws Exception {
    return mergeQuery(
        spark(SparkRelease.SPARK3), "SELECT * FROM VALUES " + rows + " AS given(id, name, part)");
  }
}
