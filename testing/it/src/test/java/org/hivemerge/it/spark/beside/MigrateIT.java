package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** On Hive 3, the copies lie in Iceberg's Hive catalog. Its client cannot talk to Hive 4. */
class MigrateIT extends SparkTest {
  private static final String CUSTOMERS =
      "(sk BIGINT, id SMALLINT, name CHAR(5), phone STRING COMMENT 'may be left out', row_hash BIGINT,"
          + " valid_from INT, valid_to INT) COMMENT 'Our customers' PARTITIONED BY (land STRING)";
  private static final String EVENTS = "id INT, name STRING, phone STRING, land STRING, seq INT";

  private static EmbeddedSpark withIceberg;

  private SparkClient spark;
  private String copy;

  @BeforeEach
  void connectIceberg() throws Exception {
    if (withIceberg == null) {
      EmbeddedSpark.Launch launch =
          launch().withIceberg(Servers.HOME, hive.folder().resolve("iceberg"));
      if (IS_HIVE3) {
        launch
            .set("spark.sql.catalog.ice.type", "hive")
            .set("spark.sql.catalog.ice.uri", hive.metastoreUri());
      }
      withIceberg = start(launch, SparkRelease.SPARK3);
    }
    spark = connect(withIceberg);
    spark.run("CREATE DATABASE IF NOT EXISTS ice." + database + "_new");
    copy = "ice." + database + "_new.tgt";
  }

  @AfterAll
  static void stopIceberg() {
    withIceberg.close();
  }

  @Test
  void aFeedGoesOnInTheCopyAsIfNothingHadHappened() throws Exception {
    sql("CREATE TABLE tgt " + CUSTOMERS + ACID);
    sql(
        "ALTER TABLE tgt SET TBLPROPERTIES ('merge.key'='id', 'merge.scd'='2', 'merge.sequence'='seq', 'merge.patch'='phone', 'merge.version_id'='sk')");
    List<String> feed = new ArrayList<>();
    List<String> model = new ArrayList<>();
    Random random = new Random(29);
    for (int id = 1; id <= 12; id++) {
      String phone = "NULL";
      String version = null;
      int start = 0;
      for (int seq = 1; seq <= 7; seq++) {
        String name = random.nextBoolean() ? "a" : "b";
        String sent = random.nextInt(3) == 0 ? "p" + seq : "NULL";
        phone = sent.equals("NULL") ? phone : sent;
        String state = seq == 7 ? null : id + "|" + name + "|" + phone;
        if (!Objects.equals(state, version)) {
          if (version != null && id != 1) {
            model.add(version + "|" + start + "|" + (seq == 7 ? "NULL" : seq));
          }
          version = state;
          start = seq;
        }
        if (seq < 7) {
          feed.add(
              "(%d, '%s', nullif('%s', 'NULL'), 'l%d', %d)".formatted(id, name, sent, id % 2, seq));
        }
      }
    }
    Collections.shuffle(feed, random);

    load("tgt", feed.subList(0, 18));
    migrate();
    load("tgt", feed.subList(18, 36));
    spark.run("CALL hive_merge.erase(target => 'tgt', where => 'id = 1')");
    assertThat(migrate()).hasSize(5).allMatch(row -> row.endsWith("|true"));
    List<String> ids = sql(spark, "SELECT sk FROM tgt");
    String reserved = sql(spark, "SELECT max(last_id) FROM tgt__ids").get(0);
    load(copy, feed.subList(36, feed.size()));
    assertThat(load(copy, feed).get(0)).isEqualTo("72|0|0|0|11|0|6|0");

    assertThat(sql(spark, "SELECT id, name, phone, valid_from, valid_to FROM " + copy))
        .containsExactlyInAnyOrderElementsOf(model);
    assertThat(sql(spark, "SELECT sk FROM " + copy)).doesNotHaveDuplicates();
    assertThat(ids).containsAll(sql(spark, "SELECT sk FROM " + copy + " WHERE sk <= " + reserved));
    assertThat(sql(spark, "CALL hive_merge.check(target => '" + copy + "')")).isEmpty();
    assertThat(sql(spark, "CALL hive_merge.history(target => '" + copy + "')"))
        .map(job -> job.split("\\|", -1)[1])
        .containsExactly("merge", "merge", "erase", "merge", "merge");
    assertThat(sql(spark, "DESCRIBE EXTENDED " + copy).toString())
        .contains("may be left out", "Our customers");
    assertFails(
        () -> spark.run("CALL hive_merge.restore(target => '" + copy + "', before => 2)"),
        "MERGE_BAD_OPTION",
        "migrated");
    assertFails(this::migrate, "MERGE_CONFLICT", "Jobs have run");

    String status = "CALL hive_merge.erase_status(target => '" + copy + "')";
    assertThat(sql(spark, status).get(0)).startsWith("1|false|").contains("land=l1");
    spark.run("CALL hive_merge.compact(target => '" + copy + "')");
    assertThat(sql(spark, status).get(0)).doesNotContain("land=l1").contains("expire_snapshots");
  }

  @Test
  void aLaterCallCopiesTheChangesOrElseThePartitionsThatDiffer() throws Exception {
    sql("CREATE TABLE tgt (id INT, name STRING) PARTITIONED BY (part INT)" + ACID);
    spark.run(
        "INSERT INTO tgt VALUES (1, 'twin', 1), (1, 'twin', 1), (2, 'b', 1), (3, 'c', 2), (4, 'd', NULL), (5, 'e', 3)");
    assertThat(migrate())
        .containsExactly(
            copy + "|part=1|3|3|true",
            copy + "|part=2|1|1|true",
            copy + "|part=3|1|1|true",
            copy + "|part=NULL|1|1|true");
    List<String> files = sql(spark, "SELECT file_path FROM " + copy + ".data_files");

    sql("UPDATE tgt SET name = 'new' WHERE id = 2");
    spark.run("DELETE FROM tgt WHERE id IN (1, 4)");
    spark.run("INSERT INTO tgt VALUES (1, 'twin', 1), (6, 'f', 4)");
    sql("ALTER TABLE tgt ADD COLUMNS (note STRING) CASCADE");
    assertThat(migrate(", verify => false")).as("nothing was compared").isEmpty();
    assertAgrees("id, name, note, part");
    assertThat(sql(spark, "SELECT file_path FROM " + copy + ".data_files")).containsAll(files);

    awaitNoTransaction();
    sql("ALTER TABLE tgt DROP PARTITION (part=3)");
    assertThat(migrate(", verify => false")).isNotEmpty().noneMatch(row -> row.contains("part=3"));
    assertAgrees("id, name, note, part");

    spark.run("UPDATE tgt SET note = 'compacted' WHERE id = 3");
    awaitNoTransaction();
    sql("ALTER TABLE tgt PARTITION (part=2) COMPACT 'major'");
    Fault.COMPACT.happen(hive);
    awaitNoTransaction();
    Fault.CLEAN.happen(hive);
    assertThat(migrate(", verify => false")).isNotEmpty();
    assertAgrees("id, name, note, part");

    spark.runJava(
        """
        spark.sql("INSERT OVERWRITE %s PARTITION (part=2) VALUES (3, 'C', 'compacted')");"""
            .formatted(copy));
    assertThat(migrate(", dry_run => true"))
        .filteredOn(row -> row.endsWith("false"))
        .containsExactly(copy + "|part=2|1|1|false");
    assertFails(this::migrate, "MERGE_CONFLICT", "in " + copy + " part=2. ", "left as it is");
  }

  @Test
  void aLaterCallReadsNoFileOfTheCopyThatCannotHoldAChangedRow() throws Exception {
    sql("CREATE TABLE tgt (id INT, a DOUBLE, b DOUBLE) PARTITIONED BY (day DATE)" + ACID);
    String insert = "INSERT INTO tgt SELECT id, 0, 0, %s FROM range(%d, %d)";
    spark.run(insert.formatted("DATE '2026-01-01'", 0, 300));
    spark.run(insert.formatted("DATE '2026-01-02'", 0, 300));
    spark.run(insert.formatted("NULL", 0, 300));
    migrate();
    spark.run(insert.formatted("DATE '2026-01-01'", 1000, 1300));
    migrate();
    List<String> others =
        sql(
            spark,
            "SELECT DISTINCT _file FROM " + copy + " WHERE day = '2026-01-02' OR id >= 1000");

    spark.run("UPDATE tgt SET a = 1 WHERE id < 250 AND NOT day <=> '2026-01-02'");
    Map<Path, byte[]> hidden = new HashMap<>();
    for (String file : others) {
      Path path = Path.of(file.replaceFirst("^file:", ""));
      hidden.put(path, Files.readAllBytes(path));
      Files.delete(path);
    }
    assertThat(hidden).hasSize(2);
    assertThat(migrate(", verify => false")).isEmpty();

    for (Map.Entry<Path, byte[]> file : hidden.entrySet()) {
      Files.write(file.getKey(), file.getValue());
    }
    assertAgrees("id, a, day");
  }

  @Test
  void eachCallCopiesOneMomentWhileHiveAndSparkWrite() throws Exception {
    sql("CREATE TABLE tgt (id INT, n INT)" + ACID);
    spark3.run("INSERT INTO tgt VALUES (1, 0), (2, 0)");
    var writers =
        new FutureTask<>(
            () -> {
              for (int round = 3; round < 7; round++) {
                var insert = spark3.start("INSERT INTO tgt VALUES (%d, 0)".formatted(round));
                sql("UPDATE tgt SET n = n + 1 WHERE id < 3");
                SparkClient.await(insert);
              }
              return null;
            });
    new Thread(writers).start();
    do {
      assertThat(migrate()).singleElement().asString().endsWith("|true");
      assertThat(sql(spark, "SELECT DISTINCT n FROM " + copy + " WHERE id < 3")).hasSize(1);
    } while (!writers.isDone());
    writers.get();

    migrate(", verify => false");
    assertThat(sql(spark, "SELECT count(*), sum(n) FROM " + copy)).containsExactly("6|8");
  }

  @Test
  void everyTypeAndLayoutArrivesAsItWas() throws Exception {
    sql(
        "CREATE TABLE tgt (t TINYINT, s SMALLINT, i INT, b BIGINT, f FLOAT, d DOUBLE, n DECIMAL(38,10), yes BOOLEAN,"
            + " c CHAR(4), v VARCHAR(4), text STRING, bytes BINARY, day DATE, at TIMESTAMP,"
            + " list ARRAY<TINYINT>, pairs MAP<VARCHAR(2),TIMESTAMP>, parts STRUCT<x:SMALLINT,y:STRING>)"
            + " CLUSTERED BY (i) INTO 2 BUCKETS"
            + ACID);
    spark.run(
        "INSERT INTO tgt VALUES (-128, 32767, 1, -9223372036854775808, float('NaN'), -0.0D, 1.5, true, 'ab', 'a ', '', X'00FF',"
            + " DATE '1500-02-28', TIMESTAMP_NTZ '1000-01-01 02:03:04.000005', array(1Y, NULL),"
            + " map('k', TIMESTAMP_NTZ '2026-10-04 02:15:00'), named_struct('x', 1S, 'y', NULL)),"
            + " ("
            + "NULL, ".repeat(16)
            + "NULL)");
    assertThat(migrate()).containsExactly(copy + "|NULL|2|2|true");
    assertAgrees(
        "t, s, i, b, f, d, n, yes, rtrim(c), v, text, hex(bytes), string(day), string(at), string(list), string(pairs), string(parts)");
    assertThat(sql(spark, "SELECT length(c), string(day) FROM " + copy + " WHERE i = 1"))
        .containsExactly("2|1500-02-28");

    sql("CREATE TABLE plain (id INT)" + ACID);
    spark.run(
        "INSERT OVERWRITE DIRECTORY '%s' USING orc OPTIONS (compression 'zlib') SELECT * FROM VALUES (1), (2) t(id)"
            .formatted(folderOf("loaded")));
    sql("LOAD DATA INPATH '" + folderOf("loaded") + "' INTO TABLE plain");
    sql("CREATE TABLE log (id INT)" + INSERT_ONLY);
    sql("INSERT INTO log VALUES (2)");
    String call =
        "CALL hive_merge.migrate(source => 'acid.%s.%s', target => '%s_%2$s', verify => false)";
    for (String table : List.of("plain", "log")) {
      spark.run(call.formatted(database, table, copy));
      spark.run(
          table.equals("log")
              ? "INSERT INTO log VALUES (3)"
              : "UPDATE plain SET id = 3 WHERE id = 1");
      assertThat(spark.run(call.formatted(database, table, copy))).isEmpty();
      assertThat(sql(spark, "SELECT * FROM " + copy + "_" + table))
          .containsExactlyInAnyOrder("2", "3");
    }
  }

  @Test
  void refusesByColumnWhatIcebergCannotHoldAndLeavesNoTable() throws Exception {
    sql("CREATE TABLE tgt (id INT, choice UNIONTYPE<INT,STRING>)" + ACID);
    assertFails(this::migrate, "MERGE_UNSUPPORTED", "'choice'");

    awaitNoTransaction();
    sql("DROP TABLE tgt");
    sql("CREATE TABLE tgt (id INT, seen_at TIMESTAMP)" + ACID);
    sql("INSERT INTO tgt VALUES (1, '2026-01-01 00:00:00.000000001')");
    assertFails(this::migrate, "MERGE_LOSSY_VALUE", "seen_at");
    assertThat(spark.run("SHOW TABLES IN ice." + database + "_new")).isEmpty();

    migrate(", nanos => 'truncate'");
    assertThat(sql(spark, "SELECT string(seen_at) FROM " + copy))
        .containsExactly("2026-01-01 00:00:00");
    spark.run("CREATE TABLE " + copy + "2 (id INT)");
    assertFails(
        () ->
            spark.run(
                "CALL hive_merge.migrate(source => '%s.tgt', target => '%s2')"
                    .formatted(database, copy)),
        "MERGE_BAD_TARGET",
        "is no copy");
    assertFails(
        () ->
            spark.run(
                "CALL hive_merge.migrate(source => '%s.tgt', target => 'acid.%<s.other')"
                    .formatted(database)),
        "MERGE_BAD_OPTION",
        "Iceberg");
    assertFails(() -> migrate(", key => 'id'"), "MERGE_BAD_OPTION", "no argument of migrate");
  }

  @Test
  void aStoppedCallKeepsMergesOutUntilAnotherHasCompletedIt() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    spark.run("CREATE TEMPORARY VIEW batch (id, name) AS VALUES (1, 'a'), (2, 'b')");
    String merge =
        "CALL hive_merge.merge(target => '%s', source => 'batch', key => 'id', scd => 1)";
    spark.run(merge.formatted("tgt"));
    spark.run("CALL hive_merge.erase(target => 'tgt', where => 'id = 1')");
    // A listener stops the call when the first stage on the list of erased keys begins.
    spark.runJava(
        """
        org.apache.spark.SparkContext context = spark.sparkContext();
        context.addSparkListener(new org.apache.spark.scheduler.SparkListener() {
          public void onJobStart(org.apache.spark.scheduler.SparkListenerJobStart job) {
            if (job.properties().getProperty("callSite.short", "").endsWith("%s__erased")) {
              context.removeSparkListener(this);
              Runtime.getRuntime().halt(137);
            }
          }
        });"""
            .formatted(copy));

    assertThat(failure(this::migrate)).contains("Spark has ended");
    withIceberg.close();
    withIceberg = null;
    for (String transaction : sql("SHOW TRANSACTIONS")) {
      if (transaction.contains("|OPEN|")
          && transaction.contains("|" + System.getProperty("user.name") + "|")) {
        abortIfOpen(transaction.split("\\|", -1)[0]);
      }
    }
    connectIceberg();

    spark.run("CREATE TEMPORARY VIEW batch (id, name) AS VALUES (1, 'a'), (2, 'c')");
    assertFails(() -> spark.run(merge.formatted(copy)), "MERGE_CONFLICT", "has not finished");
    migrate();
    assertThat(sql(spark, merge.formatted(copy))).containsExactly("2|0|0|1|0|0|1|0");
  }

  private void abortIfOpen(String transaction) throws SQLException {
    // Hive 3 has listed the transaction of that very statement too.
    if (sql("SHOW TRANSACTIONS").stream().anyMatch(row -> row.startsWith(transaction + "|OPEN|"))) {
      sql("ABORT TRANSACTIONS " + transaction);
    }
  }

  @Test
  void aNameThatBothCatalogsHaveNeedsItsCatalog() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    sql("INSERT INTO tgt VALUES (1, 'a', NULL)");
    migrate();

    spark.run("USE ice." + database + "_new");
    spark.run(
        "CREATE TEMPORARY VIEW batch AS SELECT id, 'b' AS name FROM acid." + database + ".tgt");
    spark.run("CALL hive_merge.merge(target => 'tgt', source => 'batch', key => 'id', scd => 1)");
    assertThat(sql(spark, "SELECT name FROM tgt")).containsExactly("b");

    if (!IS_HIVE3) {
      sql("CREATE DATABASE " + database + "_new");
      sql("CREATE TABLE " + database + "_new.tgt (id INT)" + ACID);
      assertFails(
          () -> spark.run("CALL hive_merge.history(target => 'tgt')"),
          "MERGE_BAD_OPTION",
          "Name its catalog");
    }
  }

  private List<String> load(String target, List<String> events) throws SQLException {
    spark.run(
        "CREATE OR REPLACE TEMPORARY VIEW feed (%s) AS VALUES %s"
            .formatted(EVENTS.replaceAll(" [A-Z]+", ""), String.join(", ", events)));
    return sql(spark, "CALL hive_merge.merge(target => '" + target + "', source => 'feed')");
  }

  private List<String> migrate() throws SQLException {
    return migrate("");
  }

  private List<String> migrate(String more) throws SQLException {
    return sql(
        spark,
        "CALL hive_merge.migrate(source => 'acid.%s.tgt', target => '%s'%s)"
            .formatted(database, copy, more));
  }

  private void assertAgrees(String columns) throws SQLException {
    assertThat(sql(spark, "SELECT " + columns + " FROM " + copy))
        .containsExactlyInAnyOrderElementsOf(sql(spark, "SELECT " + columns + " FROM tgt"));
  }
}
