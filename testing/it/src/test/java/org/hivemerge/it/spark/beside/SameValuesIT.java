package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both engines take a value, a partition and a file's columns for the same. */
class SameValuesIT extends BothEnginesTest {
  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void aCharEqualsItsTextInEveryStatement(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("k CHAR(6), status CHAR(8), n INT", "PARTITIONED BY (z CHAR(3))");
    spark.run(
        "INSERT INTO tgt VALUES ('a', 'open', 0, 'S'), ('b', 'closed', 0, 'S'), ('c', 'x', 0, 'N'), ('d', 'gone', 0, 'S')");
    spark.run("CREATE TABLE src (k CHAR(6), status CHAR(8), n INT, z CHAR(3))");
    spark.run("INSERT INTO src VALUES ('b', 'closed', 100, 'S')");

    spark.run("TRUNCATE TABLE tgt PARTITION (z = 'N')");
    spark.run("DELETE FROM tgt WHERE status = 'gone' AND z = 'S'");
    spark.run("UPDATE tgt SET n = n + 1 WHERE status = 'open'");
    spark.run("UPDATE tgt SET n = n + 10 WHERE status <> 'closed'");
    for (String matched : List.of("", "WHEN MATCHED THEN UPDATE SET n = t.n + s.n")) {
      spark.run(
          "MERGE INTO tgt t USING src s ON t.k = s.k "
              + matched
              + " WHEN NOT MATCHED THEN INSERT *");
    }

    assertAllRead("SELECT trim(k), n FROM tgt", "a|11", "b|100");
  }

  @ParameterizedTest
  @EnumSource
  void aCharEqualsItsTextInTheOptionsOfAMerge(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("id INT, zone CHAR(3)");
    spark.run("INSERT INTO tgt VALUES (1, 'N'), (2, 'N'), (3, 'N'), (4, 'N'), (5, 'S')");
    spark.run("CREATE TABLE src (id INT, zone CHAR(3), op CHAR(3))");
    spark.run("INSERT INTO src VALUES (1, 'N', 'D'), (2, 'N', 'D'), (3, 'N', 'U')");
    options.putAll(parse("scd=1", "hash=none"));

    mergeQuery(spark, "SELECT * FROM src WHERE id = 1", "delete_when=op = 'D'");
    mergeQuery(spark, "SELECT * FROM src WHERE id = 2", "delete_when=op = 'D'", "trim=true");
    assertAllRead("SELECT id FROM tgt", "3", "4", "5");

    mergeQuery(
        spark,
        "SELECT id, zone FROM src WHERE id = 3",
        "snapshot=true",
        "scope=zone IN ('N', 'E')",
        "max_delete=1");
    assertAllRead("SELECT id FROM tgt", "3", "5");
  }

  @Test
  void aDecimalPartitionHasHivesName() throws Exception {
    createTarget("id INT", "PARTITIONED BY (p DECIMAL(12,8))");
    sql("INSERT INTO tgt VALUES (1, 7.50), (2, 20), (3, 0.00000001)");
    spark3.run("SET spark.sql.sources.partitionOverwriteMode=dynamic");

    spark3.run("INSERT OVERWRITE tgt VALUES (4, 7.50), (5, 20), (6, 0.00000001), (7, 0)");

    assertAllRead("SELECT id FROM tgt", "4", "5", "6", "7");
    assertThat(sql("SHOW PARTITIONS tgt"))
        .containsExactlyInAnyOrder("p=7.5", "p=20", "p=0.00000001", "p=0");
  }

  /** An earlier jar named the partition p=7.50, where Hive can delete no row. */
  @Test
  void aPartitionWithTwoSpellings() throws Exception {
    createTarget(ID_NAME, "PARTITIONED BY (p STRING)");
    spark3.run(
        "INSERT INTO tgt VALUES (1, 'a', '7.50'), (2, 'a', '7.5'), (3, 'a', '7.50'), (4, 'a', '2.25')");
    sql("ALTER TABLE tgt PARTITION COLUMN (p DECIMAL(4,2))");
    options.putAll(parse("scd=1", "hash=none"));
    assertAllRead("SELECT id FROM tgt WHERE p = 7.5", "1", "2", "3");

    stage(ID_NAME + ", p DECIMAL(4,2)", "1|b|7.5", "2|b|7.5");
    assertRefused("MERGE_BAD_TARGET", List.of("p=7.50", "INSERT OVERWRITE"));
    assertThat(failure(() -> run("erase.hql"))).contains("MERGE_BAD_TARGET");
    use(Runner.SPARK4);
    assertThat(merge()).isEqualTo("2|0|0|2|0|0|0|0");
    assertAllRead("SELECT id, name FROM tgt", "1|b", "2|b", "3|a", "4|a");

    spark3.run("SET spark.sql.sources.partitionOverwriteMode=dynamic");
    spark3.run("INSERT OVERWRITE tgt SELECT * FROM tgt WHERE p = 7.5");
    use(Runner.HIVE);
    stage(ID_NAME + ", p DECIMAL(4,2)", "3|c|7.5");
    assertThat(merge()).isEqualTo("1|0|0|1|0|0|0|0");
    assertAllRead("SELECT id, name FROM tgt", "1|b", "2|b", "3|c", "4|a");
  }

  /** Hive 3 goes by the names, and Hive 4 by the positions. */
  @Test
  void aLoadedFileWithItsColumnsInAnotherOrder() throws Exception {
    createTarget("name STRING, city STRING");
    load("'Oslo' AS city, 'Ann' AS name");
    String row = IS_HIVE3 ? "Ann|Oslo" : "Oslo|Ann";
    assertAllRead("SELECT * FROM tgt WHERE name = '" + row.split("\\|", -1)[0] + "'", row);
    spark4.run("UPDATE tgt SET name = name");
    assertAllRead("SELECT * FROM tgt", row);

    load("'Bo' AS name, 'Lima' AS town");
    if (IS_HIVE3) {
      assertFails(() -> spark3.run("SELECT * FROM tgt"), "MERGE_SCHEMA_MISMATCH", "town", "city");
      SparkClient byName = newSpark(SparkRelease.SPARK4, "orc.force.positional.evolution=false");
      assertThat(sql(byName, "SELECT * FROM tgt")).containsExactlyInAnyOrderElementsOf(target("*"));
    } else {
      assertAllRead("SELECT * FROM tgt", row, "Bo|Lima");
    }
  }

  @Test
  void theScratchFolderOfHivesUpdateHoldsNoRows() throws Exception {
    spark3.run("CREATE TABLE tgt AS SELECT 1 AS id");
    Path scratch =
        Files.createDirectory(folderOf("tgt").resolve("-tmp.delta_0000002_0000002_0000"));
    Files.writeString(scratch.resolve("000000_0.manifest"), "a list of Hive's files");

    assertThat(sql(spark4, "SELECT * FROM tgt")).containsExactly("1");
  }

  @Test
  void aFileOfDeletesThatLostItsBytesFailsBoth() throws Exception {
    spark3.run("CREATE TABLE tgt AS SELECT * FROM range(3)");
    spark3.run("DELETE FROM tgt WHERE id = 1");
    Path deletes = folderOf("tgt").resolve(bucketFiles("tgt").get(0));
    Files.delete(deletes.resolveSibling(".bucket_00000.crc"));
    Files.write(deletes, new byte[0]);

    assertThat(failure(() -> sql("SELECT sum(id) FROM tgt"))).contains("Vertex failed");
    assertFails(() -> spark4.run("SELECT * FROM tgt"), "MERGE_FILE_ERROR", "delete_delta", "empty");
  }

  private void load(String columns) throws Exception {
    Path folder = Files.createTempDirectory(hive.folder(), "orc").resolve("rows");
    spark3.run(
        "INSERT OVERWRITE DIRECTORY '%s' USING orc OPTIONS (compression 'zlib') SELECT %s"
            .formatted(folder, columns));
    sql("LOAD DATA INPATH '" + folder + "' INTO TABLE tgt");
  }
}
