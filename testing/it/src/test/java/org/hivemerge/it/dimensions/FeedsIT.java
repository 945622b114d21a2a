package org.hivemerge.it.dimensions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class FeedsIT extends HiveTest {
  private static final String CUSTOMER = "id INT, city STRING, phone STRING";
  private static final String TICKS = ", row_hash BIGINT, valid_from BIGINT, valid_to BIGINT";
  private static final String VERSIONS = "id, city, phone, valid_from, valid_to";

  @Test
  @Tag("core")
  void aLatePatchReachesLaterVersionsAndATimeThatRunsBackwardsIsRaised() throws Exception {
    createTarget(CUSTOMER + TICKS);
    options.putAll(parse("sequence=pos", "dated_by=ts", "patch=city, phone"));
    Path rows =
        stage(
            CUSTOMER + ", ts BIGINT, pos BIGINT",
            "1|a|100|1|1",
            "1|b|\\N|5|5",
            "1|\\N|300|9|9",
            "2|a|1|10|100",
            "2|b|1|22|900",
            "2|c|1|20|1300");
    merge();
    assertThat(target(VERSIONS))
        .containsExactlyInAnyOrder(
            "1|a|100|1|5", "1|b|100|5|9", "1|b|300|9|NULL", "2|a|1|10|22", "2|c|1|22|NULL");
    write(rows, "1|\\N|200|3|3", "2|d|\\N|25|1000");
    merge();

    assertThat(target(VERSIONS))
        .containsExactlyInAnyOrder(
            "1|a|100|1|3",
            "1|a|200|3|5",
            "1|b|200|5|9",
            "1|b|300|9|NULL",
            "2|a|1|10|22",
            "2|b|1|22|25",
            "2|c|1|25|NULL");
  }

  @Test
  @Tag("exhaustive")
  void aMarkerOmitsAValueBeforeItsCastAndNullIsThenReal() throws Exception {
    createTarget("id INT, city STRING, doc STRING, n INT, row_hash BIGINT");
    options.putAll(
        parse("scd=1", "sequence=lsn", "patch=*", "omitted=__debezium_unavailable_value"));
    String same = "__debezium_unavailable_value";
    Path rows =
        stage(
            "id INT, city STRING, doc STRING, n STRING, lsn BIGINT",
            "1|a|long text|7|10",
            "1|b|" + same + "|" + same + "|20");
    merge();
    assertThat(target("id, city, doc, n")).containsExactly("1|b|long text|7");
    write(rows, "1|\\N|" + same + "|" + same + "|30");
    merge();

    assertThat(target("id, city, doc, n")).containsExactly("1|NULL|long text|7");
    assertThat(sql("SELECT event_order FROM tgt__events"))
        .as("the last, and the one that set doc")
        .hasSize(2);
    assertWritesNothing("1|0|0|0|1|0|0|0");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @Tag("exhaustive")
  @OnHivesTables
  void aPatchWithoutASequenceKeepsEveryKindOfValue(int type) throws Exception {
    String columns =
        "id INT, city STRING, b BOOLEAN, t TINYINT, f FLOAT, d DOUBLE, n DECIMAL(30,10), c CHAR(4), v VARCHAR(9), raw BINARY, odd STRING,"
            + " day DATE, seen TIMESTAMP, tags ARRAY<STRING>, scores MAP<STRING,DECIMAL(4,1)>, place STRUCT<`from`:DATE,zips:ARRAY<INT>>";
    createTarget(
        columns + ", note STRING DEFAULT 'new'" + (type == 1 ? ", row_hash BIGINT" : TICKS),
        "PARTITIONED BY (region STRING)");
    sql("CREATE TEMPORARY TABLE whole (" + columns + ", region STRING) STORED AS ORC");
    sql(
        "INSERT INTO whole SELECT 1, 'a', false, -128, 0.1, 1e-300, 12345678901234567890.0123456789BD, 'ab', '3:-?* é', unhex('00ff80'), '',"
            + " DATE '1500-01-01', TIMESTAMP '2026-03-08 02:30:00.123456789', array('', NULL, '1:x'), map('k', CAST(1.5 AS DECIMAL(4,1)), 'a', CAST(NULL AS DECIMAL(4,1))),"
            + " named_struct('from', DATE '2026-01-01', 'zips', array(1, 2)), NULL");
    options.putAll(parse("scd=" + type, "ignore=note", "source=whole"));
    merge("as_of=1");
    // The rows of a text table lack all but their first two columns.
    stage(columns + ", region STRING", "1|b");
    options.putAll(parse("source=src", "patch=*"));

    assertThat(merge("as_of=2")).isEqualTo("1|0|0|1|0|0|0|0");
    String values =
        "b, t, f, d, n, c, v, hex(raw), odd, day, seen, tags, scores['k'], size(scores), place";
    assertThat(sql("SELECT " + values + " FROM tgt WHERE city = 'b' AND note = 'new'"))
        .isEqualTo(sql("SELECT " + values + " FROM whole"));
    assertWritesNothing("1|0|0|0|1|0|0|0", "as_of=2");
    assertThat(run("rehash.hql", "dry_run=true")).containsExactly("0");
  }

  @Test
  @Tag("exhaustive")
  void stackedExtractsBuildHistoryInOneMerge() throws Exception {
    createTarget(CUSTOMER + HISTORY);
    options.putAll(parse("snapshot_by=dt", "overwrite=phone"));
    stage(
        CUSTOMER + ", dt STRING",
        "1|a|1|2026-01-01",
        "1|a|2|2026-01-02",
        "1|a|2|2026-01-02",
        "1|b|3|2026-01-03",
        "2|x|1|2026-01-01",
        "2|x|1|2026-01-03",
        "2|x|1|2026-01-04");

    assertRefused("MERGE_TOO_MANY_DELETES", List.of("extract 2 of 4 (2026-01-02)", "1 of the 2"));
    assertThat(merge("max_delete=0.5")).isEqualTo("7|1|2|0|0|0|0|0");
    assertThat(target(VERSIONS))
        .containsExactlyInAnyOrder(
            "1|a|2|2026-01-01|2026-01-03",
            "1|b|3|2026-01-03|2026-01-04",
            "2|x|1|2026-01-01|2026-01-02",
            "2|x|1|2026-01-03|NULL");
    assertWritesNothing("7|1|0|0|2|0|0|0", "max_delete=0.5");
  }

  @Test
  @Tag("exhaustive")
  void aStackOfType1KeepsTheLastExtractAndItsScope() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    Path rows = stage(ID_NAME + ", dt INT", "1|in|1", "2|out|1", "3|in|1");
    options.putAll(parse("scd=1", "snapshot_by=dt", "max_delete=1", "scope=name = 'in'"));
    merge();
    write(rows, "1|in|9", "4|in|9", "1|last|10");

    assertThat(merge()).isEqualTo("3|0|0|1|1|1|0|0");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|last", "2|out");
    write(rows);
    assertWritesNothing("0|0|0|0|0|0|0|0");
  }

  @Test
  @Tag("exhaustive")
  void untidyTextIsCleanedAndAFewBadRowsAreSetAside() throws Exception {
    createTarget("id INT, city STRING, born DATE, vip BOOLEAN, seen TIMESTAMP, row_hash BIGINT");
    options.putAll(parse("scd=1", "trim=true", "blank_is_null=true", "snapshot=true"));
    String first = " 1 |Oslo\u00a0 ||Y|2026-10-25T02:10:00+01:00";
    Path rows =
        stage(
            "id STRING, city STRING, born STRING, vip STRING, seen STRING",
            first,
            "2| |1990-02-03|n|2026-10-25T02:10:00Z");
    merge();
    List<String> loaded =
        List.of(
            "1|Oslo|NULL|true|2026-10-25 01:10:00.0",
            "2|NULL|1990-02-03|false|2026-10-25 02:10:00.0");
    assertThat(target("id, city, born, vip, seen")).containsExactlyInAnyOrderElementsOf(loaded);
    write(rows, first, "2|x|soon|maybe|", "|nobody|||", "3|a|||", "3|b|||", "4|new|||");

    assertRefused(
        "MERGE_LOSSY_CAST", List.of("born", "vip", "4 of its 6 rows"), "max_rejected=50%");
    assertRefused("MERGE_LOSSY_CAST", List.of("allows 3 rows"), "max_rejected=3");
    assertThat(merge("max_rejected=4")).isEqualTo("6|0|1|0|1|0|0|4");
    assertThat(target("id, city, born, vip, seen"))
        .containsAll(loaded)
        .contains("4|new|NULL|NULL|NULL")
        .hasSize(3);
    assertThat(
            sql(
                "SELECT code, get_json_object(source_row, '$.city'), reason LIKE '%soon%maybe%' OR reason IS NULL FROM tgt__rejected"))
        .hasSize(4)
        .contains(
            "MERGE_NULL_KEY|nobody|true",
            "MERGE_DUPLICATE_KEY|a|true",
            "MERGE_DUPLICATE_KEY|b|true")
        .anyMatch(row -> row.startsWith("MERGE_LOSSY_CAST|x|"));
  }

  @ParameterizedTest
  @Tag("exhaustive")
  @ValueSource(strings = {"as_of=", "sequence=seq", "omitted=same"})
  void aPatchOfAllColumnsOmitsThoseThatTheSourceLacks(String option) throws Exception {
    createTarget("id INT, city STRING, n INT, seq INT, row_hash BIGINT");
    options.putAll(parse("scd=1", "patch=*", option));
    stage("id INT, city STRING, n INT, seq INT", "1|Oslo|5|1");
    merge();

    stage("id INT, city STRING, seq INT", "1|Lima|2", "2|Rome|2");
    assertThat(merge()).isEqualTo("2|0|1|1|0|0|0|0");

    assertThat(target("id, city, n")).containsExactlyInAnyOrder("1|Lima|5", "2|Rome|NULL");
    assertWritesNothing("2|0|0|0|2|0|0|0");
    assertThat(faultsInTarget()).isEmpty();
  }

  @ParameterizedTest
  @Tag("exhaustive")
  @ValueSource(strings = {"as_of=", "sequence=seq"})
  void aColumnThatTheSourceDropsNeedsOnlyToBeIgnored(String option) throws Exception {
    createTarget("id INT, city STRING, n INT, seq INT, row_hash BIGINT");
    options.putAll(parse("scd=1", option));
    stage("id INT, city STRING, n INT, seq INT", "1|Oslo|5|1", "2|Rome|6|1");
    merge();
    assertRefused("MERGE_BAD_OPTION", List.of("merge.redefine"), "ignore=n");

    stage("id INT, city STRING, seq INT", "1|Lima|2", "2|Rome|1");
    assertRefused("MERGE_SCHEMA_MISMATCH", List.of("merge.ignore"));
    options.put("ignore", "n");
    assertThat(merge()).isEqualTo("2|0|0|1|1|0|0|0");

    assertThat(target("id, city, n")).containsExactlyInAnyOrder("1|Lima|5", "2|Rome|6");
    assertThat(faultsInTarget()).isEmpty();
  }

  @Test
  @Tag("exhaustive")
  void aSnapshotWithAnUnreadableKeyDeletesNobody() throws Exception {
    createTarget("id INT, n INT, row_hash BIGINT");
    options.putAll(parse("scd=1", "snapshot=true", "max_delete=1", "max_rejected=50%"));
    Path rows = stage("id STRING, n STRING", "1|1", "2|1", "50|1");
    merge();

    // The letter O, a key that its cast would change, and no key beside another bad value.
    for (String row : List.of("5O|1", "5.01|1", "\\N|oops")) {
      write(rows, "1|1", "2|1", row);
      assertRefused("MERGE_LOSSY_CAST", List.of("key is unreadable"));
    }
    write(rows, "1|1", "2|1", "\\N|1");
    assertRefused("MERGE_NULL_KEY", List.of("key is unreadable"));

    write(rows, "1|1", "50|oops");
    assertThat(merge()).as("a readable key spares only itself").isEqualTo("2|0|0|0|1|1|0|1");
    assertThat(target("id")).containsExactlyInAnyOrder("1", "50");
  }

  @Test
  @Tag("exhaustive")
  void anExtractWithAnUnreadableKeyDeletesNobody() throws Exception {
    createTarget("id INT, row_hash BIGINT, valid_from INT, valid_to INT");
    stage("id STRING, night INT", "50|1", "5O|2", "1|2", "50|3", "1|3");

    assertRefused(
        "MERGE_LOSSY_CAST",
        List.of("key is unreadable"),
        "snapshot_by=night",
        "max_delete=1",
        "max_rejected=50%");
  }

  @Test
  @Tag("exhaustive")
  void aRerunSetsNoRowAsideTwiceAndASkippedMergeKnowsItsCount() throws Exception {
    createTarget("id INT, n INT, row_hash BIGINT");
    options.putAll(parse("scd=1", "max_rejected=0.5", "sequence=seq"));
    stage("id INT, n STRING, seq INT", "1|1|1", "1|1|2", "2|oops|1", "3|3|\\N", "4|4|1", "4|4|2");

    assertThat(merge("dry_run=true")).isEqualTo("6|0|2|0|0|0|0|2");
    assertThat(sql("SHOW TABLES")).doesNotContain("tgt__rejected");
    merge();
    options.putAll(
        parse("ledger=" + folder().resolve(database + "-ledger").toUri(), "run=mon", "step=load"));
    assertWritesNothing("6|0|0|0|2|0|0|2");
    assertThat(mergeAloud())
        .anyMatch(line -> line.contains("is skipped"))
        .endsWith("6|0|0|0|2|0|0|2");
    assertThat(sql("SELECT code FROM tgt__rejected"))
        .containsExactlyInAnyOrder("MERGE_LOSSY_CAST", "MERGE_NULL_SEQUENCE");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void aMemoryWithValuesTakesNewColumnsRenamesAndPruning() throws Exception {
    createTarget(CUSTOMER + TICKS);
    options.putAll(parse("sequence=pos", "dated_by=ts", "patch=*", "new_columns=add"));
    stage(CUSTOMER + ", ts BIGINT, pos BIGINT", "1|a|100|1|10", "1|b|\\N|5|20");
    merge();
    sql("ALTER TABLE tgt CHANGE phone mobile STRING");
    // Hive 3 needs this for a renamed column.
    sql("SET orc.force.positional.evolution=true");
    Path rows =
        stage(
            "id INT, city STRING, mobile STRING, ts BIGINT, pos BIGINT, tags ARRAY<INT>",
            "1|\\N|\\N|9|40|7");
    merge("oldest_event=25");
    write(rows, "1|\\N|200|7|30|\\N");
    merge();

    assertThat(target("city, mobile, tags, valid_from, valid_to"))
        .containsExactlyInAnyOrder(
            "a|100|NULL|1|5", "b|100|NULL|5|7", "b|200|NULL|7|9", "b|200|[7]|9|NULL");
  }
}
