package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.spark.rig.FileStream;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A transactional table as the source of a stream. */
class ReadStreamsIT extends SparkTest {
  private FileStream files;
  private SparkClient spark;

  @BeforeEach
  void makeCheckpoint() throws Exception {
    files = FileStream.in(hive.folder());
  }

  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void eachAppendedRowArrivesOnce(SparkRelease release) throws Exception {
    createTables(release, "");
    for (int id = 1; id <= 3; id++) {
      spark.run("INSERT INTO src VALUES (%d, 'a')".formatted(id));
    }

    assertThat(append(".option(\"max_writes\", 2)")).isEqualTo("[2, 1]");
    files.forgetCommit(1);
    spark.run("INSERT INTO src VALUES (4, 'a')");
    append("");

    assertAllRead("SELECT id FROM tgt", "1", "2", "3", "4");
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteStopsAStreamOfAppendsUnlessItIsIgnored(SparkRelease release) throws Exception {
    createTables(release, "");
    spark.run("INSERT INTO src VALUES (1, 'a'), (2, 'a')");
    spark.run("DELETE FROM src WHERE id = 2");
    assertThat(append(".option(\"max_writes\", 1)")).isEqualTo("[1]");
    spark.run("UPDATE src SET name = 'b'");

    assertFails(() -> append(""), "MERGE_UNSUPPORTED", "from_version", "deletes");
    assertFails(() -> append(".option(\"max_writes\", \"all\")"), "MERGE_BAD_OPTION", "max_writes");
    append(".option(\"deletes\", \"ignore\")");

    assertAllRead("SELECT * FROM tgt", "1|a", "1|b");
  }

  @ParameterizedTest
  @EnumSource
  void changesPassAlongAChainOfTwoTables(SparkRelease release) throws Exception {
    spark = spark(release);
    spark.run("CREATE TABLE src (id INT, name STRING) PARTITIONED BY (name)");
    FileStream second = FileStream.in(hive.folder());
    for (String table : List.of("mid", "tgt")) {
      spark.run("CREATE TABLE " + table + " (id INT, name STRING, row_hash BIGINT)");
    }

    for (List<String> statements :
        List.of(
            List.of("INSERT INTO src VALUES (1, 'a'), (2, 'a'), (3, 'b')"),
            List.of("UPDATE src SET name = 'c' WHERE id = 1", "DELETE FROM src WHERE id = 2"),
            List.of("CALL hive_merge.erase(target => 'src', key => 'id', where => 'id = 3')"))) {
      for (String statement : statements) {
        spark.run(statement);
      }
      // Neither may look like the drop of a partition.
      sql("ALTER TABLE src SET TBLPROPERTIES ('a'='b')");
      sql("ALTER TABLE src CHANGE id id INT COMMENT 'the key'");
      mergeChanges("src", "mid", files);
      mergeChanges("mid", "tgt", second);
      assertThat(sql(spark, "SELECT id, name FROM tgt"))
          .containsExactlyInAnyOrderElementsOf(sql(spark, "SELECT * FROM src"));
    }
    assertAllRead("SELECT id, name FROM tgt", "1|c");

    sql("ALTER TABLE src DROP PARTITION (name='c')");
    spark.run("INSERT INTO src VALUES (5, 'a')");
    assertFails(() -> mergeChanges("src", "mid", files), "MERGE_VERSION_GONE", "lost a partition");
  }

  @ParameterizedTest
  @EnumSource
  void aCompactionStopsAStreamOnlyOnceItsFilesAreGone(SparkRelease release) throws Exception {
    createTables(release, "PARTITIONED BY (name)");
    spark.run("INSERT INTO src VALUES (1, 'a')");
    append("");
    spark.run("INSERT INTO src VALUES (2, 'a'), (9, 'a')");
    spark.run("DELETE FROM src WHERE id = 9");
    requestCompaction("src", "major");
    Fault.COMPACT.happen(hive);
    assertThat(append("")).isEqualTo("[1]");
    awaitNoTransaction();
    Fault.CLEAN.happen(hive);
    spark.run("INSERT INTO src VALUES (3, 'a')");
    assertThat(append("")).isEqualTo("[1]");

    spark.run("INSERT INTO src VALUES (4, 'a')");
    compact("src", "major");
    assertFails(() -> append(""), "MERGE_VERSION_GONE", "compaction", "new checkpointLocation");
    assertAllRead("SELECT id FROM tgt", "1", "2", "3");

    files = FileStream.in(hive.folder());
    assertThat(append(".option(\"max_writes\", 1)")).isEqualTo("[4]");
    spark.run("REPLACE TABLE src AS SELECT * FROM src");
    assertFails(() -> append(""), "MERGE_VERSION_GONE", "replaced");
  }

  private void createTables(SparkRelease release, String layout) throws SQLException {
    spark = spark(release);
    spark.run("CREATE TABLE src (id INT, name STRING) " + layout);
    spark.run("CREATE TABLE tgt (id INT, name STRING)");
  }

  /** Returns the number of rows of each micro-batch. */
  private String append(String options) throws SQLException {
    return spark
        .runJava(
            """
        StreamingQuery query = spark.readStream()%s.table("acid.%s.src").writeStream()
            .option("checkpointLocation", "%s").trigger(Trigger.AvailableNow()).toTable("acid.%2$s.tgt");
        query.awaitTermination();
        return java.util.Arrays.stream(query.recentProgress()).map(batch -> batch.numInputRows()).toList().toString();
        """
                .formatted(options, database, files.checkpoint()))
        .get(0)
        .get(0);
  }

  private void mergeChanges(String from, String to, FileStream stream) throws SQLException {
    spark.runJava(
        """
        spark.readStream().format("hive-acid").option("table", "acid.%s.%s").option("from_version", 0).load()
            .selectExpr("id", "name", "row__version", "int(row__change = 'added') AS is_added")
            .writeStream().format("hive-merge").option("target", "acid.%1$s.%s").option("key", "id").option("scd", 1)
            .option("sequence", "row__version, is_added").option("delete_when", "is_added = 0")
            .option("checkpointLocation", "%s").trigger(Trigger.AvailableNow()).start().awaitTermination();
        """
            .formatted(database, from, to, stream.checkpoint()));
  }
}
