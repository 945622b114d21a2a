package org.hivemerge.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What these formats allow and Hive does not, and the other way round. */
class TablesIT extends LakeTest {
  @Tag("core")
  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_2_COPY_ON_WRITE", "DELTA"})
  void initMakesATableOfTheCatalogsFormatWhoseCacheSeesEachMerge(Format format) throws Exception {
    use(format);
    stage(ID_NAME + ", at TIMESTAMP", "1|a|2026-03-08 02:30:00.000001");
    String tables = "target => '%s.%s.tgt', source => 'src'".formatted(format.catalog(), database);

    call("init", tables + ", key => 'id', scd => 2, partition_by => 'name', apply => true");
    sql("CACHE TABLE tgt");
    call("merge", tables + ", as_of => '2026-01-01'");

    assertThat(sql("DESCRIBE EXTENDED tgt"))
        .anyMatch(row -> row.startsWith("Provider|" + format.provider()));
    assertThat(target("id, name, string(at), row_hash = row_hash(name, id, at)"))
        .containsExactly("1|a|2026-03-08 02:30:00.000001|true");
    sql("UNCACHE TABLE tgt");
  }

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_2_MERGE_ON_READ", "DELTA_WITH_VECTORS"})
  void columnsMayBeMovedRenamedAndDropped(Format format) throws Exception {
    use(format);
    createTarget(
        "id INT, old STRING, name STRING, phone STRING, row_hash BIGINT, valid_from INT, valid_to INT");
    options.putAll(parse("sequence=seq", "patch=phone"));
    stage("id INT, old STRING, name STRING, phone STRING, seq INT", "1|x|a|555|1", "1|x|c|\\N|9");
    merge();
    if (format.isDelta()) {
      sql("ALTER TABLE tgt SET TBLPROPERTIES ('delta.columnMapping.mode'='name')");
    }

    sql("ALTER TABLE tgt ALTER COLUMN phone FIRST");
    sql("ALTER TABLE tgt RENAME COLUMN old TO older");
    stage("id INT, older STRING, name STRING, phone STRING, seq INT", "1|x|b|777|5");
    merge();
    assertThat(target("name, phone, valid_from"))
        .containsExactlyInAnyOrder("a|555|1", "b|777|5", "c|777|9");

    sql("ALTER TABLE tgt DROP COLUMN older");
    stage("id INT, name STRING, phone STRING, seq INT", "1|b|888|7", "1|c|\\N|12");
    merge();
    assertThat(target("name, phone, valid_from"))
        .containsExactlyInAnyOrder("a|555|1", "b|777|5", "b|888|7", "c|888|9");
    assertThat(faultsInTarget()).isEmpty();
  }

  @Test
  void aColumnThatIsDroppedAndAddedAgainIsFilledAgain() throws Exception {
    use(Format.ICEBERG_2_COPY_ON_WRITE);
    createTarget("id INT, part INT, row_hash BIGINT, name STRING");
    options.putAll(parse("scd=1", "key=id, part"));
    stage("id INT, part INT, name STRING", "1|1|a");
    merge();

    sql("ALTER TABLE tgt DROP COLUMN name");
    sql("ALTER TABLE tgt ADD COLUMN name STRING");
    merge();
    assertThat(target("name")).containsExactly("a");

    sql("ALTER TABLE tgt DROP COLUMN part");
    stage(ID_NAME, "1|b");
    assertRefused("MERGE_BAD_OPTION", List.of("has been merged with", "(dropped)"), "key=id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void hiddenPartitionsMayChangeBetweenMerges(String files) throws Exception {
    use(Format.ICEBERG_2_MERGE_ON_READ);
    lake.spark.conf().unset("spark.sql.iceberg.compression-codec");
    create("tgt", ID_NAME + HISTORY, "PARTITIONED BY (bucket(2, id), truncate(1, name))");
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('write.format.default'='" + files + "')");
    stage(ID_NAME, "1|a/b c", "2|\\N", "3|", "4|a");
    merge("as_of=2026-01-01");

    sql("ALTER TABLE tgt REPLACE PARTITION FIELD bucket(2, id) WITH months(valid_from)");
    stage(ID_NAME, "1|x", "2|x");
    merge("as_of=2026-02-01");
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('format-version'='3')");
    sql("ALTER TABLE tgt WRITE ORDERED BY name");
    stage(ID_NAME, "1|y", "3|y", "4|y");
    merge("as_of=2026-03-01");

    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a/b c|2026-01-01|2026-02-01",
            "1|x|2026-02-01|2026-03-01",
            "1|y|2026-03-01|NULL",
            "2|NULL|2026-01-01|2026-02-01",
            "2|x|2026-02-01|NULL",
            "3||2026-01-01|2026-03-01",
            "3|y|2026-03-01|NULL",
            "4|a|2026-01-01|2026-03-01",
            "4|y|2026-03-01|NULL");
  }

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_2_MERGE_ON_READ", "ICEBERG_3_COPY_ON_WRITE"})
  void orcFilesTakeOnlyTheTimesThatTheyGiveBack(Format format) throws Exception {
    use(format);
    lake.spark.conf().unset("spark.sql.iceberg.compression-codec");
    createTarget("id INT, at TIMESTAMP, times ARRAY<TIMESTAMP>, row_hash BIGINT");
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('write.format.default'='orc')");
    options.put("scd", "1");
    String view =
        "CREATE OR REPLACE TEMPORARY VIEW src AS SELECT 1 AS id, TIMESTAMP '%s' AS at, array(TIMESTAMP '%s') AS times";
    for (String kept :
        List.of(
            "1969-12-31 23:59:58.5",
            "1969-12-31 23:59:59.0005",
            "1582-10-10 01:00:00",
            "1000-01-01 00:00:00.25")) {
      sql(view.formatted(kept, kept));
      merge();
      assertThat(target("string(at), string(times[0])")).containsExactly(kept + "|" + kept);
    }

    String moved = "1969-12-31 23:59:59.5";
    sql(view.formatted("2026-01-01", moved));
    assertThat(failure(this::merge)).contains("MERGE_LOSSY_VALUE", "column times");
    sql("INSERT OVERWRITE tgt VALUES (1, TIMESTAMP '%s', NULL, NULL)".formatted(moved));
    assertThat(target("string(at)")).as("a plain write").containsExactly("1970-01-01 00:00:00.5");
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "DELTA_WITH_VECTORS"})
  void deltasPartitionsTakeAnyTextButTheEmptyOne(Format format) throws Exception {
    use(format);
    create(
        "tgt",
        "id INT NOT NULL, name STRING, note STRING NOT NULL, row_hash BIGINT",
        "PARTITIONED BY (name)");
    options.put("scd", "1");
    Path rows = stage(ID_NAME + ", note STRING", "1|a/b c%20=\u00e9|old", "2|\\N|old");
    merge();
    write(rows, "1|a/b c%20=\u00e9|new", "2|moved|new");
    merge();

    write(rows, "3||new");
    assertThat(failure(this::merge)).contains("MERGE_LOSSY_VALUE", "partition column name");
    write(rows, "3|c|\\N");
    assertThat(failure(this::merge)).contains("MERGE_CONSTRAINT", "note");
    assertThat(target("id, name, note"))
        .containsExactlyInAnyOrder("1|a/b c%20=\u00e9|new", "2|moved|new");
  }

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_3_MERGE_ON_READ", "DELTA"})
  void instantsNeedASessionInUtcAndNoTimeLosesItsNanoseconds(Format format) throws Exception {
    use(format);
    createTarget(
        "id INT, at TIMESTAMP_LTZ, times ARRAY<STRUCT<at: TIMESTAMP_LTZ>>, row_hash BIGINT,"
            + " valid_from TIMESTAMP_LTZ, valid_to TIMESTAMP_LTZ");
    // New York's clocks show the same time at both.
    String view =
        "CREATE OR REPLACE TEMPORARY VIEW src AS SELECT 1 AS id, timestamp_seconds(%d) AS at,"
            + " array(named_struct('at', timestamp_seconds(%<d))) AS times";
    sql(view.formatted(1793511000));
    assertRefused("MERGE_UNSUPPORTED", List.of("'at'", "spark.sql.session.timeZone"));

    sql("SET spark.sql.session.timeZone=Etc/UTC");
    merge("as_of=2026-01-01");
    sql(view.formatted(1793514600));
    assertRefused(
        "MERGE_LOSSY_CAST", List.of("nanoseconds"), "as_of=2026-01-02 00:00:00.000000001");
    merge("as_of=2026-01-02");

    assertThat(target("unix_seconds(at), unix_seconds(times[0].at), string(valid_to)"))
        .containsExactlyInAnyOrder(
            "1793511000|1793511000|2026-01-02 00:00:00", "1793514600|1793514600|NULL");
  }

  @Test
  void aRenamedTableKeepsItsMemoryUnderAnyNameOfItsCatalogAndANewOneStartsAfresh()
      throws Exception {
    use(Format.ICEBERG_2_COPY_ON_WRITE);
    createTarget(VERSIONS);
    options.put("sequence", "seq");
    Path rows = stage(EVENTS, "1|a|1", "1|a|9");
    merge();

    sql("ALTER TABLE tgt RENAME TO %s.renamed".formatted(database));
    createTarget(VERSIONS);
    write(rows, "1|b|5");
    merge();
    lake.addIcebergCatalog("other");
    merge("target=other.%s.renamed".formatted(database));

    assertThat(history()).containsExactly("1|b|5|NULL");
    assertThat(sql("SELECT name, valid_from FROM other.%s.renamed".formatted(database)))
        .containsExactlyInAnyOrder("a|1", "b|5", "a|9");
  }

  @Test
  void refusesTheIcebergTablesThatItCouldNotWriteRight() throws Exception {
    use(Format.ICEBERG_2_COPY_ON_WRITE);
    options.put("scd", "1");
    stage(ID_NAME, "1|a");
    String columns = "(" + ID_NAME + ", row_hash BIGINT) USING iceberg";
    sql("CREATE TABLE old " + columns + " TBLPROPERTIES ('format-version'='1')");
    sql("CREATE TABLE Capitals " + columns);
    sql("CREATE TABLE audited " + columns + " TBLPROPERTIES ('write.wap.enabled'='true')");
    sql("SET spark.wap.branch=audit");

    assertThat(failure(() -> merge("target=old"))).contains("MERGE_UNSUPPORTED", "format-version");
    assertThat(failure(() -> merge("target=Capitals"))).contains("MERGE_UNSUPPORTED", "lower case");
    assertThat(failure(() -> merge("target=audited")))
        .contains("MERGE_UNSUPPORTED", "spark.wap.branch");
    assertThat(failure(() -> merge("target=missing")))
        .contains("ice.%s.missing".formatted(database));
    assertThat(failure(() -> merge("target=ice.nowhere.tgt"))).contains("ice.nowhere.tgt");

    sql("INSERT INTO old VALUES (1, 'old', NULL)");
    sql("ALTER TABLE old SET TBLPROPERTIES ('format-version'='2')");
    merge("target=old");
    call("restore", "target => 'old', before => 2");
    assertThat(sql("SELECT name FROM old")).containsExactly("old");
  }

  @Test
  void refusesTheDeltaTablesThatItCouldNotWriteRight() throws Exception {
    use(Format.DELTA);
    options.put("scd", "1");
    stage(ID_NAME, "1|a");
    String columns = "(" + ID_NAME + ", row_hash BIGINT) USING ";
    sql("CREATE TABLE plain " + columns + "parquet");
    sql("CREATE TABLE log " + columns + "delta TBLPROPERTIES ('delta.appendOnly'='true')");
    sql("CREATE TABLE tgt " + columns + "delta");
    sql("SET spark.sql.files.ignoreCorruptFiles=true");

    assertThat(failure(() -> merge("target=plain"))).contains("neither an Iceberg nor a Delta");
    assertThat(failure(() -> merge("target=log")))
        .contains("MERGE_UNSUPPORTED", "delta.appendOnly");
    assertRefused("MERGE_UNSUPPORTED", List.of("ignoreCorruptFiles"));
  }
}
