package org.hivemerge.it.dimensions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class DimensionsIT extends HiveTest {
  private static final String CUSTOMER = "id INT, city STRING, phone STRING";
  private static final String TICKS = ", row_hash BIGINT, valid_from BIGINT, valid_to BIGINT";
  private static final String VERSIONS = "id, city, phone, valid_from, valid_to";

  @Test
  @Tag("core")
  void aZipperTableWithIdsAuditColumnsAndOverwrittenValuesIsContinued() throws Exception {
    createTarget(
        "sk BIGINT, "
            + CUSTOMER
            + ", tier INT, start_date STRING, end_date STRING, cur CHAR(1), batch STRING, at_time TIMESTAMP");
    sql(
        "INSERT INTO tgt VALUES (700, 1, 'a', '100', 1, '2026-01-01', '9999-12-31', 'Y', 'old', NULL),"
            + " (5, 2, 'z', '100', 1, '2025-01-01', '2025-12-31', 'N', 'old', NULL),"
            + " (6, 2, 'a', '100', 1, '2026-01-01', '9999-12-31', 'Y', 'old', NULL),"
            + " (7, 3, 'a', '100', 1, '2026-01-01', '9999-12-31', 'Y', 'old', NULL)");
    options.putAll(
        parse(
            "hash=none",
            "valid_from=start_date",
            "valid_to=end_date",
            "open_end=9999-12-31",
            "time_format=yyyy-MM-dd",
            "inclusive_end=day",
            "current=cur",
            "current_values=Y,N",
            "version_id=sk",
            "written_by=batch",
            "written_at=at_time",
            "first_from=1900-01-01",
            "overwrite=phone",
            "overwrite_all=tier"));
    Path rows = stage(CUSTOMER + ", tier INT", "1|b|200|1", "2|a|200|2", "3|a|100|1", "4|a|100|1");

    assertThat(merge("as_of=2026-03-01", "run=mon")).isEqualTo("4|0|1|2|1|0|0|0");
    assertWritesNothing("4|0|0|0|4|0|0|0", "as_of=2026-03-01");
    write(rows, "1|c|200|1");
    merge("as_of=2026-03-02", "run=tue");

    assertThat(
            target("sk, id, city, phone, tier, start_date, end_date, cur, batch, at_time IS NULL"))
        .containsExactlyInAnyOrder(
            "700|1|a|100|1|2026-01-01|2026-02-28|N|mon|false",
            "701|1|b|200|1|2026-03-01|2026-03-01|N|tue|false",
            "703|1|c|200|1|2026-03-02|9999-12-31|Y|tue|false",
            "5|2|z|100|2|2025-01-01|2025-12-31|N|mon|false",
            "6|2|a|200|2|2026-01-01|9999-12-31|Y|mon|false",
            "7|3|a|100|1|2026-01-01|9999-12-31|Y|old|true",
            "702|4|a|100|1|1900-01-01|9999-12-31|Y|mon|false");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void overwrittenColumnsStartNoVersionEvenInATableWithoutStarts() throws Exception {
    createTarget(
        "id INT, city STRING, tags ARRAY<STRING>, note STRING, row_hash BIGINT, valid_to BIGINT",
        "PARTITIONED BY (phone STRING)");
    options.putAll(
        parse(
            "valid_from=none",
            "overwrite=phone",
            "overwrite_all=tags",
            "ignore=note",
            "source=tagged"));
    Path rows = stage(CUSTOMER + ", tag STRING", "1|a|100|x", "2|a|100|x");
    sql("CREATE VIEW tagged AS SELECT id, city, phone, array(tag, NULL) AS tags FROM src");
    merge("as_of=1");
    sql("SET hive.exec.dynamic.partition.mode=nonstrict");
    sql("UPDATE tgt SET note = 'kept'");
    write(rows, "1|a|200|x", "2|b|200|y");

    assertThat(merge("as_of=2")).isEqualTo("2|0|0|2|0|0|0|0");
    assertThat(target("id, city, phone, tags, note, valid_to"))
        .containsExactlyInAnyOrder(
            "1|a|200|[\"x\",null]|kept|NULL",
            "2|a|100|[\"y\",null]|kept|2",
            "2|b|200|[\"y\",null]|NULL|NULL");
    assertWritesNothing("2|0|0|0|2|0|0|0", "as_of=2");
  }

  @Test
  @Tag("exhaustive")
  void aLateEventGivesTheEarlierPartItsOverwrittenValueBack() throws Exception {
    createTarget(CUSTOMER + TICKS);
    options.putAll(parse("overwrite=phone", "sequence=seq"));
    Path rows = stage(CUSTOMER + ", seq BIGINT", "1|a|100|5", "1|a|300|15");
    merge();
    assertThat(target(VERSIONS)).containsExactly("1|a|300|5|NULL");
    write(rows, "1|b|200|12");
    merge();

    assertThat(target(VERSIONS))
        .containsExactlyInAnyOrder("1|a|100|5|12", "1|b|200|12|15", "1|a|300|15|NULL");
    assertThat(faultsInTarget()).isEmpty();
  }

  @Test
  @Tag("exhaustive")
  void anIdStaysWithTheEarlierPartAndOutlivesAnErasure() throws Exception {
    createTarget("sk BIGINT, id INT, city STRING" + TICKS);
    sql("INSERT INTO tgt SELECT 700, 1, 'a', row_hash(1, 'a'), 5, NULL");
    options.putAll(parse("version_id=sk", "sequence=seq", "first_from=-9"));
    Path rows = stage("id INT, city STRING, seq BIGINT", "1|a|5", "1|a|15", "1|c|20", "2|a|8");
    merge();
    write(rows, "1|b|12", "1|a|2", "2|z|3");
    merge();
    assertThat(target("sk, id, city, valid_from, valid_to"))
        .containsExactlyInAnyOrder(
            "700|1|a|-9|12",
            "703|1|b|12|15",
            "704|1|a|15|20",
            "701|1|c|20|NULL",
            "705|2|z|-9|8",
            "702|2|a|8|NULL");
    assertWritesNothing("3|0|0|0|2|0|0|0");

    write(rows, "2|a|1");
    run("erase.hql");
    write(rows, "3|a|1");
    merge();
    assertThat(sql("SELECT sk FROM tgt WHERE id = 3")).containsExactly("706");
  }

  @Test
  @Tag("exhaustive")
  @OnlyInHive
  void twoMergesThatRaceNeverShareAnId() throws Exception {
    createTarget("sk BIGINT, " + ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "version_id=sk"));
    Path rows = stage(ID_NAME, "1|a");
    sql("CREATE VIEW other AS SELECT 2 AS id, 'b' AS name");
    Interruption rival =
        () -> {
          try (HiveSession second = newSession()) {
            merge(second, "source=other");
          }
        };

    assertThat(failure(() -> mergeInterrupted("enter_reserve", rival))).contains("MERGE_CONFLICT");
    merge();
    write(rows, "1|changed");
    merge();
    assertThat(target("sk, id, name")).containsExactlyInAnyOrder("1|2|b", "2|1|changed");
  }

  @Test
  @Tag("exhaustive")
  void eventsAreCutToTheUnitOfAnInclusiveEnd() throws Exception {
    createTarget(
        ID_NAME + ", row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP, live TINYINT");
    options.putAll(
        parse(
            "sequence=seen",
            "inclusive_end=second",
            "current=live",
            "current_values=1,0",
            "delete_when=name = 'gone'"));
    stage(
        ID_NAME + ", seen TIMESTAMP",
        "1|a|2026-03-08 02:30:00.1",
        "1|b|2026-03-08 02:30:00.9",
        "1|c|2026-03-08 02:30:01.5",
        "1|gone|2026-03-09 00:00:00");
    merge();

    assertThat(target("name, CAST(valid_from AS STRING), CAST(valid_to AS STRING), live"))
        .containsExactlyInAnyOrder(
            "b|2026-03-08 02:30:00|2026-03-08 02:30:00|0",
            "c|2026-03-08 02:30:01|2026-03-08 23:59:59|0");
    assertWritesNothing("4|0|0|0|1|0|0|0");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void checkRehashAndRepairReadIntegerDates() throws Exception {
    createTarget(
        "sk BIGINT, " + CUSTOMER + ", row_hash BIGINT, valid_from INT, cur STRING",
        "PARTITIONED BY (valid_to INT)");
    options.putAll(
        parse(
            "time_format=yyyyMMdd",
            "inclusive_end=day",
            "open_end=9999-12-31",
            "current=cur",
            "current_values=Y,N",
            "version_id=sk"));
    Path rows = stage(CUSTOMER, "1|a|100");
    merge("as_of=2026-02-28");
    write(rows, "1|b|100");
    merge("as_of=2026-03-01");
    assertThat(target("sk, city, valid_from, valid_to, cur"))
        .containsExactlyInAnyOrder("1|a|20260228|20260228|N", "2|b|20260301|99991231|Y");

    options.put("overwrite", "phone");
    assertThat(run("rehash.hql")).containsExactly("2");
    assertThat(faultsInTarget()).isEmpty();
    sql(
        "INSERT INTO tgt PARTITION (valid_to = 99991231) SELECT 2, 1, 'c', '100', row_hash(1, 'c'), 20260305, 'N'");
    assertThat(faultsInTarget())
        .containsExactly(
            "duplicate_id|1|1", "overlap|1|1", "two_open_rows|1|1", "wrong_current|1|1");

    session.setVariables(
        "repair.", parse("target=tgt", "key=id", "hash=row_hash", "valid_to=valid_to"));
    run("repair.hql");
    assertThat(target("city")).containsExactlyInAnyOrder("a", "b");
  }
}
