package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a merge leaves unread and unshuffled. ConflictIT shows that a rival is seen all the same.
 */
@Tag("exhaustive")
class ShortcutsIT extends HiveTest {
  @BeforeEach
  void beLarge() throws Exception {
    takeNoTableAsTiny();
  }

  /** Hive 3 does not optimize a MERGE's join, so there only the results are checked. */
  private static final boolean CONFINES_THE_WRITE = Servers.RELEASE == HiveRelease.HIVE4;

  private static final String PLACED = ID_NAME + ", region STRING, day DATE";

  @Test
  void aWriteThatOnlyDeletesAndAddsJoinsFewOtherRows() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    stage(ID_NAME, IntStream.range(0, 1000).mapToObj(id -> id + "|a").toArray(String[]::new));
    merge();
    stage(ID_NAME, "1|b", "2|b", "1000|b");
    Interruption look =
        () -> {
          Matcher filter =
              Pattern.compile("merge_is_edited\\([^)]*\\)")
                  .matcher(sql("SET hivevar:hive_merge.apply").toString());
          assertThat(filter.find()).isEqualTo(CONFINES_THE_WRITE);
          if (CONFINES_THE_WRITE) {
            assertThat(sql("SELECT id FROM tgt t WHERE " + filter.group() + " ORDER BY id"))
                .contains("1", "2")
                .hasSizeLessThan(60);
          }
        };

    mergeInterrupted("hive_merge.apply", look);

    assertThat(sql("SELECT id FROM tgt WHERE name = 'b'"))
        .containsExactlyInAnyOrder("1", "2", "1000");
    assertThat(sql("SELECT count(*) FROM tgt")).containsExactly("1001");
  }

  @Test
  void writesWithoutOpeningThePartitionsOfOtherKeys() throws Exception {
    createTarget(ID_NAME + HISTORY, "PARTITIONED BY (region STRING, day DATE)");
    stage(
        PLACED,
        "1|a|east|2026-01-01",
        "2|a|west|2026-01-01",
        "3|a|north|2026-01-01",
        "4|a|\\N|2026-01-01");
    merge("as_of=2026-01-01");
    Path north =
        targetFiles().stream()
            .filter(file -> file.toString().matches(".*region=north.*/bucket_[^/]*"))
            .findFirst()
            .orElseThrow();
    byte[] whole = Files.readAllBytes(north);
    Interruption damage =
        () -> Files.write(north, CONFINES_THE_WRITE ? new byte[] {1, 2, 3} : whole);

    stage(PLACED, "1|b|east|2026-01-01", "2|a|south|2026-01-02", "3|a|north|2026-01-01");
    mergeInterrupted("hive_merge.apply", damage, "as_of=2026-01-02");
    Files.write(north, whole);
    stage(PLACED, "5|a|east|2026-01-01");
    mergeInterrupted("hive_merge.apply", damage, "as_of=2026-01-03");
    Files.write(north, whole);
    // A partition of NULLs cannot be named, so all are read.
    stage(PLACED, "4|a|east|2026-01-01");
    merge("as_of=2026-01-04");

    assertThat(target("id, name, region, valid_to"))
        .containsExactlyInAnyOrder(
            "1|a|east|2026-01-02",
            "1|b|east|NULL",
            "2|a|west|2026-01-02",
            "2|a|south|NULL",
            "3|a|north|NULL",
            "4|a|__HIVE_DEFAULT_PARTITION__|2026-01-04",
            "4|a|east|NULL",
            "5|a|east|NULL");
  }

  @Test
  void filtersByTheStoredHashWhereTheKeyGetsNoBloomFilter() throws Exception {
    String columns = "id DECIMAL(9,2), code VARCHAR(5), name STRING";
    createTarget(columns + HISTORY);
    options.put("key", "id,code");
    stage(columns, "1.5|x|a", "1.5|y|a", "2|x|a");
    merge("as_of=2026-01-01");

    stage(columns, "1.5|x|b", "2|x|a", "3|x|a");
    // Hive would broadcast so small a target.
    sql("SET hive.auto.convert.join=false");
    List<String> plan = planOf("apply", "as_of=2026-01-02");

    assertThat(plan).noneMatch(line -> line.matches(".*in_bloom_filter\\((id|code),.*"));
    assertThat(plan.stream().anyMatch(line -> line.contains("in_bloom_filter(row_hash,")))
        .isEqualTo(CONFINES_THE_WRITE);
    assertThat(target("id, code, name, valid_to"))
        .containsExactlyInAnyOrder(
            "1.50|x|a|2026-01-02",
            "1.50|x|b|NULL",
            "1.50|y|a|NULL",
            "2.00|x|a|NULL",
            "3.00|x|a|NULL");

    stage(columns, "2|x|b", "4|x|a");
    Interruption rival =
        () -> {
          try (HiveSession other = newSession()) {
            other.run("INSERT INTO tgt VALUES (4, 'x', 'r', 7, '2026-01-01', NULL)");
          }
        };
    assertThat(failure(() -> mergeInterrupted("hive_merge.apply", rival, "as_of=2026-01-03")))
        .contains("MERGE_CONFLICT");
  }

  @Test
  void comparesABatchOfAnySizeAlikeAndReadsNoWideColumnInType1() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    stage(ID_NAME, "1|a", "2|a", "3|a");
    merge();

    stage(ID_NAME, "1|b", "2|a", "4|a");
    assertThat(planOf("compare", "dry_run=true")).anyMatch(line -> line.contains("Left Semi"));
    assertThat(merge("dry_run=true")).isEqualTo("3|0|1|1|1|0|0|0");
    stage(ID_NAME, "1|" + "b".repeat(5_000), "2|a", "4|a");
    assertThat(planOf("compare", "dry_run=true")).noneMatch(line -> line.contains("Left Semi"));
    assertThat(merge("dry_run=true")).isEqualTo("3|0|1|1|1|0|0|0");

    assertThat(planOf("apply"))
        .filteredOn(line -> line.contains("@tgt,"))
        .singleElement()
        .asString()
        .endsWith("Output:[\"id\",\"row_hash\"]");
    assertThat(target("id, length(name)")).containsExactlyInAnyOrder("1|5000", "2|1", "3|1", "4|1");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void movesRowsBetweenPartitionsWhoseDeletesAlternateBetweenFiles(int scd) throws Exception {
    createTarget(ID_NAME + (scd == 1 ? ", row_hash BIGINT" : HISTORY), "PARTITIONED BY (part INT)");
    sql("SET hive.exec.dynamic.partition.mode=nonstrict");
    sql("SET hive.auto.convert.join=false");
    options.put("scd", Integer.toString(scd));
    String columns = ID_NAME + ", part INT";
    stage(columns, rows(0, 60, id -> id + "|a|" + id % 3));
    // Two writes by two tasks each, so that the deletes of each partition alternate between files.
    sql("SET mapreduce.job.reduces=2");
    for (String half : List.of("id < 30", "id >= 30")) {
      sql(
          "INSERT INTO tgt PARTITION (part) SELECT id, name, row_hash(part, id, name), %s part FROM src WHERE %s DISTRIBUTE BY id"
              .formatted(scd == 1 ? "" : "DATE '2026-01-01', CAST(NULL AS DATE),", half));
    }
    String[] moved = rows(5, 65, id -> id + "|b|" + (id % 5 == 0 ? "\\N" : id % 2));
    stage(columns, moved);

    merge(scd == 1 ? "as_of=" : "as_of=9000-01-01");
    assertThat(
            sql(
                "SELECT id, name, coalesce(CAST(part AS STRING), '\\\\N') FROM tgt"
                    + (scd == 1 ? "" : " WHERE valid_to IS NULL")))
        .containsAll(List.of(moved))
        .containsAll(List.of(rows(0, 5, id -> id + "|a|" + id % 3)))
        .hasSize(65);
  }

  @ParameterizedTest
  @CsvSource({
    "STORED AS ORC, true",
    "CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC, false",
    "STORED AS PARQUET, false"
  })
  void filtersJoinsWithAnExternalSourceOfPlainOrc(String layout, boolean filters) throws Exception {
    createTarget(ID_NAME + HISTORY);
    sql(
        "INSERT INTO tgt SELECT n, name, row_hash(n, name), DATE '2026-01-01', CAST(NULL AS DATE)"
            + " FROM (SELECT n, 'a' AS name FROM (SELECT posexplode(split(space(1999), ' ')) AS (n, x)) p) q");
    sql("CREATE EXTERNAL TABLE landed (" + ID_NAME + ") " + layout);
    sql("INSERT INTO landed VALUES (1, 'a'), (2, 'a'), (3, 'b'), (1999, 'b'), (5000, 'b')");
    options.put("source", "landed");
    sql("SET hive.auto.convert.join=false");

    List<String> compare = planOf("compare", "dry_run=true");
    List<String> fetch = planOf("fetch", "as_of=2026-01-02");

    assertThat(compare.stream().anyMatch(line -> line.contains("in_bloom_filter")))
        .isEqualTo(filters && Servers.RELEASE == HiveRelease.HIVE4);
    assertThat(fetch.stream().anyMatch(line -> line.contains("in_bloom_filter")))
        .isEqualTo(filters && Servers.RELEASE == HiveRelease.HIVE4);
    assertThat(sql("SELECT id, name, valid_to FROM tgt WHERE name = 'b' OR valid_to IS NOT NULL"))
        .containsExactlyInAnyOrder(
            "3|a|2026-01-02", "3|b|NULL", "1999|a|2026-01-02", "1999|b|NULL", "5000|b|NULL");
  }

  /** Hive would give the second write the first one's range of keys, and skip the other file. */
  @Test
  void findsStoredKeysOutsideTheRangeOfAnEarlierBatch() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    sql("INSERT INTO tgt VALUES (1, 'a', row_hash(1, 'a'))");
    sql("INSERT INTO tgt VALUES (9, 'a', row_hash(9, 'a'))");
    sql("SET hive.auto.convert.join=false");

    for (String row : List.of("9|b", "1|b")) {
      stage(ID_NAME, row);
      assertThat(merge("scd=1")).isEqualTo("1|0|0|1|0|0|0|0");
    }

    assertThat(target("id, name")).containsExactlyInAnyOrder("1|b", "9|b");
  }

  /** The benchmark has 10,000, on which a lock for each one fails. */
  @Test
  @EnabledIfSystemProperty(
      named = "hive.release",
      matches = "HIVE4",
      disabledReason = "Hive 3 has neither the setting nor EXPLAIN LOCKS")
  void locksTheTableInPlaceOfManyPartitions() throws Exception {
    createTarget(ID_NAME + HISTORY, "PARTITIONED BY (part INT)");
    sql(
        "ALTER TABLE tgt ADD "
            + String.join(" ", rows(0, 201, part -> "PARTITION (part=" + part + ")")));
    stage(ID_NAME + ", part INT", "1|a|1");

    List<String> locks = explain("LOCKS", "compare");

    assertThat(locks)
        .anyMatch(line -> line.contains(".tgt"))
        .noneMatch(line -> line.contains("part="));
    assertThat(target("id, name, part")).containsExactly("1|a|1");
  }

  private static String[] rows(int from, int to, IntFunction<String> row) {
    return IntStream.range(from, to).mapToObj(row).toArray(String[]::new);
  }

  /** Runs a merge, and returns Hive's plan for one of its steps. */
  private List<String> planOf(String step, String... overrides) throws Exception {
    return explain("", step, overrides);
  }

  private List<String> explain(String what, String step, String... overrides) throws Exception {
    List<String> plan = new ArrayList<>();
    String variable = "${hivevar:hive_merge." + step + "}";
    mergeInterrupted(
        variable, () -> plan.addAll(sql("EXPLAIN " + what + " " + variable)), overrides);
    return plan;
  }
}
