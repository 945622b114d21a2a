package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CatalogIT extends SparkTest {
  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void createsListsDescribesAndDrops(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    sql("CREATE EXTERNAL TABLE plain (id INT)");
    spark.run(
        "CREATE TABLE t (id INT NOT NULL COMMENT 'the key', day DATE, Name VARCHAR(9))"
            + " PARTITIONED BY (day) CLUSTERED BY (id) INTO 2 BUCKETS"
            + " COMMENT 'people' TBLPROPERTIES ('orc.compress'='SNAPPY', 'orc.bloom.filter.columns'='id')");
    spark.run("INSERT INTO t VALUES (1, 'Ann', DATE '2026-01-01')");
    sql("UPDATE t SET name = 'Anna'");
    spark.run("CREATE TABLE copy PARTITIONED BY (k) AS SELECT 'a/b' AS k, id, name FROM t");

    assertAllRead("SELECT * FROM t", "1|Anna|2026-01-01");
    assertAllRead("SELECT * FROM copy", "1|Anna|a/b");
    assertThat(sql(spark, "SHOW TABLES"))
        .containsExactly(database + "|copy|false", database + "|t|false");
    assertThat(sql(spark, "SHOW DATABASES")).contains(database, "default");
    assertThat(sql(spark, "SHOW PARTITIONS t")).containsExactly("day=2026-01-01");
    assertThat(sql(spark, "DESCRIBE EXTENDED t"))
        .contains(
            "id|int|the key", "name|varchar(9)|NULL", "Part 1|bucket(2, id)|", "Comment|people|");
    assertThat(failure(() -> sql("INSERT INTO t VALUES (NULL, 'x', '2026-01-01')"))).isNotEmpty();

    spark.run("DROP TABLE t");
    spark.run("DROP TABLE IF EXISTS t");
    assertThat(sql("SHOW TABLES")).containsExactly("copy", "plain");
    assertThat(folderOf("t")).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource
  void refusesWhatItCannotDoSafely(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    sql("CREATE EXTERNAL TABLE plain (id INT)");
    sql("CREATE TABLE texts (id INT)" + INSERT_ONLY.replace("ORC", "TEXTFILE"));
    spark.run("CREATE TABLE t AS SELECT 1 AS id");

    for (String statement :
        List.of("SELECT * FROM plain", "INSERT INTO plain VALUES (1)", "DROP TABLE plain")) {
      assertFails(() -> spark.run(statement), "MERGE_NOT_TRANSACTIONAL", database + ".plain");
    }
    for (String statement :
        List.of(
            "SELECT * FROM texts",
            "CREATE TABLE u (id INT) USING csv",
            "CREATE TABLE u (id INT) TBLPROPERTIES ('transactional'='false')",
            "CREATE TABLE u (id INT, at DATE) PARTITIONED BY (years(at))",
            "CREATE TABLE u AS SELECT INTERVAL '1' DAY AS span",
            "CREATE TABLE u AS SELECT 1 AS `a.b`")) {
      assertFails(() -> spark.run(statement), "MERGE_UNSUPPORTED", ". ");
    }
    assertThat(failure(() -> spark.run("SELECT * FROM missing")))
        .contains("TABLE_OR_VIEW_NOT_FOUND");
    assertThat(failure(() -> spark.run("CREATE TABLE t (id INT)"))).contains("ALREADY_EXISTS");
    assertThat(
            failure(
                () ->
                    spark.run(
                        "CREATE TABLE u AS SELECT assert_true(id > 0) IS NULL AS x FROM range(2)")))
        .contains("is not true");

    assertThat(sql("SHOW TABLES")).containsExactly("plain", "t", "texts");
    assertAllRead("SELECT * FROM t", "1");
  }

  @ParameterizedTest
  @EnumSource
  void theFormatReadsAndWritesWithoutNamingACatalog(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("id INT", "PARTITIONED BY (p STRING) CLUSTERED BY (id) INTO 2 BUCKETS");
    String write =
        "spark.sql(\"SELECT '%s' AS p, %d AS id\").write().format(\"%s\").option(\"table\", \"%s\").mode(\"%s\").save();";
    String table = database + ".tgt";

    spark.runJava(
        write.formatted("a", 1, "hive-acid", table, "append")
            + write.formatted("b", 2, "hive-acid", "acid." + table, "append")
            + write.formatted("b", 3, "HiveAcid", " `TGT` ", "overwrite"));
    assertAllRead("SELECT * FROM tgt", "1|a", "3|b");
    spark.runJava(write.formatted("c", 4, "hive-acid", table, "overwrite"));
    assertAllRead("SELECT * FROM tgt", "4|c");

    String read = "return spark.read().format(\"HiveAcid\").option(\"table\", \"%s\")%s.load()";
    assertThat(
            joined(
                spark.runJava(
                    read.formatted(table, ".option(\"includeRowIds\", true)")
                        + ".select(\"id\", \"rowId.writeId\", \"rowId.rowId\");")))
        .containsExactly("4|4|0");
    assertFails(() -> spark.runJava(read.formatted("", "") + ";"), "MERGE_BAD_OPTION", "table");
    assertFails(
        () -> spark.runJava(read.formatted("no.such", "") + ";"), "MERGE_BAD_TARGET", "no.such");
  }

  @ParameterizedTest
  @EnumSource
  void dataFramesUseTheCatalog(SparkRelease release) throws Exception {
    spark(release)
        .runJava(
            """
            Dataset<Row> rows = spark.range(4).selectExpr("id % 2 AS p", "id");
            rows.write().partitionBy("p").saveAsTable("t");
            rows.where("id = 1").selectExpr("p", "id + 10 AS id").writeTo("t").overwritePartitions();
            rows.where("id = 2").writeTo("t").append();
            Dataset<Row> earlier = spark.table("t");
            spark.sql("DELETE FROM t WHERE id = 0");
            spark.createDataFrame(earlier.javaRDD(), earlier.schema()).write().saveAsTable("copy");
            """);

    assertAllRead("SELECT id, p FROM copy", "2|0", "2|0", "11|1");
  }

  @ParameterizedTest
  @EnumSource
  void theSessionCatalogKeepsOtherTablesAsTheyWere(SparkRelease release) throws Exception {
    createTarget(ID_NAME, "CLUSTERED BY (id) INTO 2 BUCKETS");
    EmbeddedSpark.Launch launch =
        launch()
            .set("spark.sql.catalog.spark_catalog", "org.hivemerge.spark.AcidSessionCatalog")
            .set("spark.hadoop.hive.metastore.uris", hive.metastoreUri())
            // Spark's own Hive client cannot load tables from Hive 4.
            .set("spark.sql.catalogImplementation", IS_HIVE3 ? "hive" : "in-memory");
    try (EmbeddedSpark own = start(launch, release)) {
      SparkClient spark = own.connect();
      spark.run("CREATE DATABASE IF NOT EXISTS " + database);
      spark.run("USE " + database);
      spark.run("CREATE TABLE staged USING parquet AS SELECT 1 AS id, 'Ann' AS name");
      spark.run("INSERT INTO staged VALUES (2, 'Bob')");
      spark.run("INSERT INTO tgt VALUES (1, 'old')");
      spark.run(
          "MERGE INTO tgt t USING staged s ON t.id = s.id"
              + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
      spark.run("CREATE TABLE copy USING HiveAcid AS SELECT * FROM tgt");
      spark.run("DELETE FROM copy WHERE id = 1");

      assertAllRead("SELECT * FROM tgt UNION ALL SELECT * FROM copy", "1|Ann", "2|Bob", "2|Bob");
      spark.run("ALTER TABLE copy ADD COLUMN n INT");
      spark.run("ALTER TABLE copy SET TBLPROPERTIES ('a'='b')");
      assertThat(
              failure(
                  () ->
                      spark.run(
                          "REPLACE TABLE copy USING HiveAcid AS SELECT string(raise_error('broken')) AS id")))
          .contains("broken");
      spark.run("REPLACE TABLE copy USING HiveAcid AS SELECT id, n, 7 AS m FROM copy");
      spark.run("ALTER TABLE copy RENAME TO moved");
      assertAllRead("SELECT * FROM moved", "2|NULL|7");
      spark.run("ALTER TABLE moved RENAME TO copy");
      spark.run("DROP TABLE staged");
      spark.run("DROP TABLE copy");
      assertThat(sql("SHOW TABLES")).containsExactly("tgt");
      awaitNoTransaction();
    }
  }

  /** spark-acid looked tables up in the wrong one. */
  @Test
  void aMetastoreCatalogHasTablesOfItsOwn() throws Exception {
    Fault.ADD_CATALOG.happen(hive);
    spark3.run("CREATE TABLE here AS SELECT 1 AS id");
    spark4.run("SET spark.sql.catalog.second=org.hivemerge.spark.AcidCatalog");
    spark4.run("SET spark.sql.catalog.second.uri=" + hive.metastoreUri());
    spark4.run("SET spark.sql.catalog.second.catalog=Other");
    String there = "second." + database;

    spark4.run("CREATE DATABASE " + there);
    spark4.run("CREATE TABLE " + there + ".there PARTITIONED BY (p) AS SELECT 2 AS id, 'a' AS p");
    spark4.run("UPDATE " + there + ".there SET id = 3");

    assertThat(sql(spark4, "SELECT id FROM here UNION ALL SELECT id FROM " + there + ".there"))
        .containsExactlyInAnyOrder("1", "3");
    assertThat(sql(spark4, "SHOW TABLES IN " + there)).containsExactly(database + "|there|false");
    assertThat(sql("SHOW TABLES")).containsExactly("here");
    spark4.run("DROP TABLE " + there + ".there");
    spark4.run("DROP DATABASE " + there);
    assertThat(sql(spark4, "SHOW DATABASES IN second")).containsExactly("default");
  }

  @Test
  void goesToTheNextMetastoreAndSaysWhenNoneAnswers() throws Exception {
    spark3.run("CREATE TABLE t AS SELECT 1 AS id");
    try (MetastoreProxy first = new MetastoreProxy(hive.metastoreUri());
        MetastoreProxy second = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark =
          newSpark(
              SparkRelease.SPARK4, "uri=" + first.uri() + "/ , " + second.uri().substring(9) + ",");
      first.arm("allocate_table_write_ids", "", Mishap.OUTAGE_AFTER, () -> {});
      spark.run("UPDATE t SET id = 2");
      assertThat(second.calls).contains("allocate_table_write_ids", "commit_txn");

      second.setDown(true);
      assertFails(
          () -> spark.run("SELECT * FROM t"), "MERGE_METASTORE_AWAY", first.uri(), second.uri());
    }
    assertAllRead("SELECT * FROM t", "2");
  }

  @Test
  void namesABadOption() {
    Map.of(
            "url=thrift://127.0.0.1", "Did you mean uri?",
            "uri=jdbc:hive2://127.0.0.1", "is not thrift://HOST:PORT",
            "uri= ", "No metastore is named",
            "lock_timeout=-1", "a time such as 30s",
            "nanos=yes", "refuse or truncate")
        .forEach(
            (option, words) ->
                assertFails(
                    () -> newSpark(SparkRelease.SPARK3, option), "MERGE_BAD_OPTION", words));
  }

  /** spark-acid's classes clashed with those of Spark's own Hive. */
  @Tag("core")
  @Test
  void theJarHoldsOnlyItsOwnPackagesForJava8() throws Exception {
    try (JarFile jar =
        new JarFile(Servers.HOME.resolve("spark/target/hive-merge-spark.jar").toFile())) {
      List<JarEntry> classes =
          jar.stream().filter(entry -> entry.getName().endsWith(".class")).toList();
      assertThat(classes).isNotEmpty();
      for (JarEntry entry : classes) {
        assertThat(entry.getName()).startsWith("org/hivemerge/");
        assertThat(jar.getInputStream(entry).readNBytes(8)[7]).isLessThanOrEqualTo((byte) 52);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aNewTableNeverTakesOrDeletesOtherFiles(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    spark.run("CREATE TABLE live AS SELECT 1 AS id");
    Path stray =
        Files.writeString(Files.createDirectory(folderOf("stray")).resolve("notes"), "kept");
    Path empty = Files.createDirectory(folderOf("empty"));
    String failing = " AS SELECT string(raise_error('broken')) AS id FROM range(1)";

    for (String table :
        List.of(
            "t LOCATION '" + folderOf("live") + "'",
            "t LOCATION '" + stray.getParent() + "'",
            "stray")) {
      assertFails(
          () -> spark.run("CREATE TABLE " + table + failing), "MERGE_BAD_TARGET", "holds files");
    }
    assertThat(failure(() -> spark.run("CREATE TABLE t LOCATION '" + empty + "'" + failing)))
        .contains("broken");

    assertThat(sql("SHOW TABLES")).containsExactly("live");
    assertAllRead("SELECT * FROM live", "1");
    assertThat(stray).hasContent("kept");
    assertThat(empty).exists();
  }
}
