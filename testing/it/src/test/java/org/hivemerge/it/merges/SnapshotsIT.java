package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class SnapshotsIT extends HiveTest {
  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void aKeyLeavesStaysAwayAndReturnsButAnEmptyExtractClosesNothing() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT, valid_from BIGINT, valid_to BIGINT");
    options.putAll(parse("snapshot=true", "max_delete=0.5"));
    Path rows = stage(ID_NAME, "1|a", "2|a", "3|a");
    merge("as_of=1");
    sql("INSERT INTO tgt (name, valid_from) VALUES ('no key', 0)");

    write(rows, "1|a", "2|a");
    assertThat(merge("as_of=2")).isEqualTo("2|0|0|0|2|1|0|0");
    assertWritesNothing("2|0|0|0|2|0|0|0", "as_of=3");
    write(rows, "1|a", "2|a", "3|a");
    merge("as_of=4");
    write(rows);
    assertRefused(
        "MERGE_TOO_MANY_DELETES",
        List.of("3 of the 3 open rows", "share of 0.5", "merge.max_delete to 1"),
        "as_of=5");

    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|1|NULL", "2|a|1|NULL", "3|a|1|2", "3|a|4|NULL", "NULL|no key|0|NULL");
    assertWritesNothing("0|0|0|0|0|3|0|0", "as_of=5", "max_delete=100%", "dry_run=true");
  }

  @Test
  @Tag("exhaustive")
  void aScopeFindsTheShortValueOfACharPartition() throws Exception {
    createTarget("id INT, row_hash BIGINT", "PARTITIONED BY (zone CHAR(3))");
    options.put("scd", "1");
    Path rows = stage("id INT, zone CHAR(3)", "1|N", "2|N", "3|S");
    merge();

    write(rows, "1|N");
    merge("snapshot=true", "scope=zone = 'N'", "max_delete=1");

    assertThat(target("id")).containsExactlyInAnyOrder("1", "3");
  }

  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void aScopeLimitsTheDeletesButNotTheKeysThatMatch() throws Exception {
    createTarget("id INT, row_hash BIGINT", "PARTITIONED BY (region STRING)");
    options.put("scd", "1");
    Path rows =
        stage("id INT, region STRING", "1|east", "2|east", "3|east", "4|west", "5|west", "6|\\N");
    merge();

    options.putAll(parse("snapshot=true", "scope=region = 'east'"));
    write(rows, "1|east", "2|east", "5|east");
    assertRefused(
        "MERGE_TOO_MANY_DELETES",
        List.of("1 of the 3 open rows", "in its scope", "to 0.34 or more"));
    if (isInHive()) {
      mergeInterrupted("hive_merge.gather}", this::assertScopePrunesPartitions, "max_delete=0.34");
    } else {
      merge("max_delete=0.34");
    }

    assertThat(target("id, region"))
        .containsExactlyInAnyOrder(
            "1|east", "2|east", "4|west", "5|east", "6|__HIVE_DEFAULT_PARTITION__");
  }

  private void assertScopePrunesPartitions() throws SQLException {
    List<String> plan = sql("EXPLAIN EXTENDED ${hivevar:hive_merge.gather}");
    assertThat(plan.stream().filter(line -> line.contains("/region=east")).count())
        .as("one scan more reads the scope's partition alone")
        .isGreaterThan(plan.stream().filter(line -> line.contains("/region=west")).count());
  }

  @ParameterizedTest(name = "type {0}")
  @ValueSource(ints = {1, 2})
  @Tag("exhaustive")
  void withASequenceItsDeletesAreEventsAtAsOf(int type) throws Exception {
    createTarget(
        ID_NAME + ", row_hash BIGINT" + (type == 2 ? ", valid_from INT, valid_to INT" : ""));
    options.putAll(parse("scd=" + type, "sequence=seq"));
    Path rows = stage(ID_NAME + ", seq INT", "1|a|1", "2|a|1", "3|a|1", "3|b|12", "4|a|1");
    merge();

    write(rows, "1|a|1");
    merge("snapshot=true", "as_of=10", "max_delete=1");
    write(rows, "2|late|10", "4|back|11");
    merge();

    if (type == 1) {
      assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "3|b", "4|back");
    } else {
      assertThat(history())
          .containsExactlyInAnyOrder(
              "1|a|1|NULL", "2|a|1|10", "3|a|1|10", "3|b|12|NULL", "4|a|1|10", "4|back|11|NULL");
    }
  }

  @ParameterizedTest(name = "type {0}")
  @ValueSource(ints = {1, 2})
  @Tag("exhaustive")
  void aKeyReturnsWithItsOldSequenceAndOneAheadOfTheSnapshotGivesAWarning(int type)
      throws Exception {
    createTarget(
        ID_NAME + ", row_hash BIGINT" + (type == 2 ? ", valid_from INT, valid_to INT" : ""));
    options.putAll(parse("scd=" + type, "sequence=seq", "snapshot=true", "max_delete=0.5"));
    Path rows = stage(ID_NAME + ", seq INT", "1|a|5", "2|b|5", "3|c|25");
    merge("as_of=10");
    write(rows, "1|a|5");
    assertThat(mergeAloud("as_of=20"))
        .endsWith("1|0|0|0|1|1|0|0")
        .filteredOn(line -> line.startsWith("Warning"))
        .singleElement()
        .asString()
        .contains("1 key", "as_of");
    write(rows, "1|a|5", "2|b|5", "3|c|25");
    assertThat(mergeAloud("as_of=30"))
        .endsWith("3|0|1|0|2|0|0|0")
        .noneMatch(line -> line.startsWith("Warning"));
    assertWritesNothing("3|0|0|0|3|0|0|0", "as_of=30");
    if (type == 1) {
      assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b", "3|c");
    } else {
      assertThat(history())
          .containsExactlyInAnyOrder("1|a|5|NULL", "2|b|5|20", "2|b|30|NULL", "3|c|25|NULL");
    }
  }
}
