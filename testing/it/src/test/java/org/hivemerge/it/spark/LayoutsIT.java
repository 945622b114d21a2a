package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark reads and changes whatever files Hive leaves. */
class LayoutsIT extends SparkTest {
  private static final String WITH_IDS =
      "SELECT id, name, row__id.writeid, row__id.bucketid, row__id.rowid FROM tgt";

  @Tag("core")
  @Test
  void deltasCompactionsOverwritesAndTruncations() throws Exception {
    createTarget(ID_NAME);
    assertAllRead("SELECT * FROM tgt");
    sql("INSERT INTO tgt VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    stage(ID_NAME, "2|B", "3|\\N", "4|d");
    sql(
        "MERGE INTO tgt t USING src s ON t.id = s.id WHEN MATCHED AND s.name IS NULL THEN DELETE"
            + " WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.name)");
    Fault.ABORT.inject(session, Fault.Point.BEFORE_COMMIT, "UPDATE");
    assertThat(failure(() -> sql("UPDATE tgt SET name = 'aborted'"))).isNotEmpty();
    assertAllRead("SELECT * FROM tgt", "1|a", "2|B", "4|d");

    for (String kind : List.of("minor", "major")) {
      spark4.run("UPDATE tgt SET name = '" + kind + "' WHERE id = 1");
      requestCompaction("tgt", kind);
      Fault.COMPACT.happen(hive);
      assertAllRead("SELECT * FROM tgt", "1|" + kind, "2|B", "4|d");
      awaitNoTransaction();
      Fault.CLEAN.happen(hive);
      assertSparksAgreeWithHive(WITH_IDS);
    }
    assertThat(bucketFiles("tgt")).singleElement().asString().startsWith("base_");

    sql("INSERT OVERWRITE TABLE tgt VALUES (8, 'h'), (9, 'i')");
    spark3.run("DELETE FROM tgt WHERE id = 8");
    assertAllRead("SELECT * FROM tgt", "9|i");
    sql("TRUNCATE TABLE tgt");
    spark3.run("INSERT INTO tgt VALUES (10, 'j')");
    assertAllRead("SELECT * FROM tgt", "10|j");
  }

  @Test
  void theFilesOfAConvertedTableAndOfLoadData() throws Exception {
    Path plain = Files.createTempDirectory(hive.folder(), "plain");
    sql("CREATE EXTERNAL TABLE plain (" + ID_NAME + ") STORED AS ORC LOCATION '" + plain + "'");
    sql("INSERT INTO plain VALUES (1, 'a'), (2, 'b')");
    sql("INSERT INTO plain VALUES (3, 'c'), (4, 'd')");
    createTarget(ID_NAME);
    // A converted table is one with such files in its own folder.
    Files.copy(plain.resolve("000000_0"), folderOf("tgt").resolve("000000_0"));
    Files.copy(plain.resolve("000000_0_copy_1"), folderOf("tgt").resolve("000000_0_copy_1"));
    Files.createFile(folderOf("tgt").resolve("000001_0"));
    sql("INSERT OVERWRITE TABLE plain VALUES (5, 'e'), (6, 'f')");
    sql("INSERT INTO plain VALUES (7, 'g'), (8, 'h')");
    sql("LOAD DATA INPATH '" + plain + "' INTO TABLE tgt");
    assertSparksAgreeWithHive(WITH_IDS);

    sql("DELETE FROM tgt WHERE id IN (3, 5)");
    spark3.run("DELETE FROM tgt WHERE id IN (1, 7)");
    spark4.run("UPDATE tgt SET name = upper(name) WHERE id IN (4, 8)");

    assertAllRead("SELECT * FROM tgt", "2|b", "4|D", "6|f", "8|H");
    compact("tgt", "major");
    assertAllRead("SELECT * FROM tgt", "2|b", "4|D", "6|f", "8|H");
  }

  @Test
  void insertOnlyTables() throws Exception {
    sql("CREATE TABLE t (id INT) PARTITIONED BY (p STRING)" + INSERT_ONLY);
    sql("INSERT INTO t PARTITION (p = 'a') SELECT 1 UNION ALL SELECT max(2) FROM t");
    spark3.run("INSERT INTO t VALUES (3, 'a'), (4, 'b')");
    spark4.run(
        "MERGE INTO t USING (SELECT id, 'b' AS p FROM range(4, 6)) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *");
    assertAllRead("SELECT * FROM t WHERE id IS NOT NULL", "1|a", "3|a", "4|b", "5|b");

    spark3.run("INSERT OVERWRITE t PARTITION (p = 'a') VALUES (6)");
    spark4.run("TRUNCATE TABLE t PARTITION (p = 'b')");
    sql("INSERT INTO t VALUES (7, 'b')");

    assertAllRead("SELECT * FROM t", "6|a", "7|b");
    assertFails(() -> spark4.run("DELETE FROM t WHERE id = 6"), "MERGE_UNSUPPORTED", "insert-only");
  }

  @Test
  void addedRenamedAndWidenedColumns() throws Exception {
    createTarget("id INT, name STRING, price DECIMAL(5,1)", "PARTITIONED BY (p INT)");
    sql("INSERT INTO tgt VALUES (1, 'a', 1.5, 0)");
    spark3.run("INSERT INTO tgt VALUES (2, 'b', 2.5, 0)");
    spark4.runJava("spark.table(\"tgt\").createTempView(\"planned_before\");");
    sql("ALTER TABLE tgt ADD COLUMNS (added STRING) CASCADE");
    sql("ALTER TABLE tgt CHANGE name title STRING CASCADE");
    sql("ALTER TABLE tgt CHANGE id id BIGINT CASCADE");
    sql("ALTER TABLE tgt CHANGE price price DECIMAL(9,3) CASCADE");
    spark4.run("INSERT INTO tgt VALUES (3, 'c', 3.125, 'new', 0)");

    for (SparkClient spark : List.of(spark3, spark4)) {
      assertThat(sql(spark, "SELECT * FROM tgt"))
          .containsExactlyInAnyOrder("1|a|1.500|NULL|0", "2|b|2.500|NULL|0", "3|c|3.125|new|0");
      assertThat(sql(spark, "SELECT id FROM tgt WHERE title = 'b' AND added IS NULL AND id > 1"))
          .containsExactly("2");
    }
    assertThat(failure(() -> spark4.run("SELECT * FROM planned_before")))
        .containsIgnoringCase("plan");
  }

  @Test
  void aTableWhoseFolderHasASuffix() throws Exception {
    assumeFalse(IS_HIVE3);
    sql("SET hive.acid.createtable.softdelete=true");
    createTarget("id INT", "PARTITIONED BY (p INT)");
    sql("INSERT INTO tgt VALUES (1, 1)");
    spark3.run("INSERT INTO tgt VALUES (2, 2)");

    assertThat(files("")).allMatch(file -> file.matches("tgt\\.v\\d+.*"));
    assertAllRead("SELECT * FROM tgt", "1|1", "2|2");
  }

  @Test
  void aFileThatHivesStreamIsStillWriting() throws Exception {
    createTarget("id INT");
    spark3.run("INSERT INTO tgt VALUES (1)");
    Path open = folderOf("tgt").resolve("delta_0000001_0000010");
    Files.move(folderOf("tgt").resolve("delta_0000001_0000001_0000"), open);
    byte[] whole = Files.readAllBytes(open.resolve("bucket_00000"));
    Files.delete(open.resolve(".bucket_00000.crc"));
    Files.write(
        open.resolve("bucket_00000"), ByteBuffer.allocate(whole.length + 99).put(whole).array());
    Files.write(
        open.resolve("bucket_00000_flush_length"),
        ByteBuffer.allocate(16).putLong(0).putLong(whole.length).array());

    assertThat(sql(spark3, "SELECT * FROM tgt")).containsExactly("1");
    assertThat(sql(spark4, "SELECT * FROM tgt")).containsExactly("1");
  }

  @Test
  void aDamagedFileIsAnErrorAndNoMissingRows() throws Exception {
    spark3.run("CREATE TABLE tgt AS SELECT * FROM range(3)");
    spark3.run("DELETE FROM tgt WHERE id = 1");
    Files.writeString(
        folderOf("tgt").resolve(bucketFiles("tgt").get(0)), "not ORC, but long enough");

    assertFails(() -> spark4.run("SELECT * FROM tgt"), "MERGE_FILE_ERROR", "delete_delta");
  }
}
