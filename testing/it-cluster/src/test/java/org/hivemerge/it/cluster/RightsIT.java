package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import org.hivemerge.it.cluster.node.Await;
import org.hivemerge.it.cluster.node.Cluster;
import org.hivemerge.it.cluster.node.Command;
import org.hivemerge.it.cluster.node.Folders;
import org.hivemerge.it.cluster.node.HiveServer;
import org.hivemerge.it.cluster.node.Program;
import org.hivemerge.it.cluster.node.Session;
import org.hivemerge.it.cluster.node.StandaloneSpark;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Test;

/** Spark's user and the owner of a table's files are two users. */
class RightsIT extends ClusterTest {
  private static final String COLUMNS =
      "(id BIGINT, name STRING, row_hash BIGINT) PARTITIONED BY (p INT)";
  private static final String SECRET = "hush-hush";

  @Test
  void hiveServer2MergesForAUserWhoCannotReadTheFolder() throws Exception {
    try (Session fresh = Session.open(HiveServer.DO_AS, "alice", "")) {
      fresh.run("USE " + database);
      fresh.runScript("install-permanent.hql", "jar=" + Cluster.JAR);
    }
    alice.run("ALTER DATABASE " + database + " SET OWNER USER carol");
    asSuperuser("-setfacl -R -b", "");
    asSuperuser("-chown -R hive", "");
    asSuperuser("-chmod 700", "");
    String call =
        "CALL hive_merge.%s(target => '"
            + database
            + ".tgt', key => 'id', url => '"
            + HiveServer.GUARDED.url(database)
            + "', %s)";
    try (Program server = HiveServer.GUARDED.start();
        EmbeddedSpark carols = start("carol");
        EmbeddedSpark bobs = start("bob")) {
      server.awaitPort(HiveServer.GUARDED.port);
      try (Session carol = Session.open(HiveServer.GUARDED, "carol", "")) {
        carol.run("CREATE TABLE " + database + ".tgt " + COLUMNS + ACID);
      }
      SparkClient spark = withRows(carols, "SELECT id, 'a' AS name, 1 AS p FROM range(3)");
      assertThatThrownBy(
              () ->
                  spark.run(
                      "CALL hive_merge.merge(target => 'acid."
                          + database
                          + ".tgt', source => 'rows', key => 'id', scd => 1)"))
          .hasMessageContainingAll("MERGE_FILE_ERROR", "Permission denied");

      assertThat(spark.run(call.formatted("merge", "source => 'rows', scd => 1")).get(0))
          .startsWith("3", "0", "3");
      spark.run("CREATE TEMPORARY VIEW listed AS SELECT 1L AS id");
      assertThat(spark.run(call.formatted("erase", "source => 'listed'")).get(0))
          .startsWith("1", "1");
      assertThat(spark.run(call.formatted("merge", "source => 'rows', scd => 1")).get(0))
          .containsExactly("3", "0", "0", "0", "2", "0", "1", "0");
      assertThatThrownBy(
              () ->
                  withRows(bobs, "SELECT 9L AS id, 'b' AS name, 1 AS p")
                      .run(call.formatted("merge", "source => 'rows', scd => 1")))
          .hasMessageContaining("Permission denied");

      assertThat(spark.logged()).noneMatch(line -> line.contains(SECRET));
      assertThat(Files.readString(Folders.LOGS.resolve("hiveserver2-guarded.log")))
          .doesNotContain(SECRET);
    }
    assertThat(alice.run("dfs -ls /tmp")).noneMatch(line -> line.contains("hive-merge-rows"));
  }

  /** The compactor and the cleaner run as alice, who is no superuser. */
  @Test
  void theOwnerOfTheTableCanCleanWhatSparkHasWritten() throws Exception {
    alice.run("CREATE TABLE tgt " + COLUMNS + ACID);
    alice.run("INSERT INTO tgt VALUES (0, 'old', row_hash('old'), 0)");
    asSuperuser("-setfacl -R -b", "/tgt");
    asSuperuser("-chown -R alice", "/tgt");
    asSuperuser("-setfacl -R -m user:carol:rwx", "/tgt");
    String call = "CALL hive_merge.%s(target => 'acid." + database + ".tgt', key => 'id'%s)";
    try (EmbeddedSpark carols = start("carol");
        EmbeddedSpark bobs = start("bob")) {
      SparkClient spark =
          withRows(carols, "SELECT id, 'new' AS name, int(id % 2) AS p FROM range(4)");
      spark.run(call.formatted("merge", ", source => 'rows', scd => 1"));
      assertThat(spark.run(call.formatted("check", ", scd => 1"))).isEmpty();

      alice.run("UPDATE tgt SET name = 'newer' WHERE id = 3");
      spark.run(call.formatted("erase", ", where => 'id < 2'"));
      Await.until(
          "the rows have left the disk",
          () -> spark.run(call.formatted("erase_status", "")).get(0).get(1).equals("true"));
      assertThat(target("id, name")).containsExactlyInAnyOrder("2|new", "3|newer");

      asSuperuser("-mkdir", "/tgt/p=0/delta_0000099_0000099_0000");
      asSuperuser("-setfacl -R -m other::r-x", "/tgt");
      asSuperuser("-setfacl -b", "/tgt/p=0/delta_0000099_0000099_0000");
      assertThat(bobs.connect().run(call.formatted("check", ", scd => 1")).toString())
          .contains("blocks", "cannot be written by bob", "risks", "runs as alice");
      assertThat(
              Command.run(
                      HiveServer.CACHING.url(database),
                      "alice",
                      "check --target tgt --key id --scd 1")
                  .output())
          .containsPattern("risks +hdfs:.*runs as alice");
    }
  }

  private static EmbeddedSpark start(String user) throws Exception {
    return StandaloneSpark.localDriver(user)
        .set("spark.hadoop.fs.permissions.umask-mode", "077")
        .set("spark.hadoop.hive_merge.password", SECRET)
        .start(Folders.PROJECT, SparkRelease.SPARK3, Folders.LOGS);
  }

  private static SparkClient withRows(EmbeddedSpark driver, String query) throws Exception {
    SparkClient spark = driver.connect();
    spark.run("CREATE TEMPORARY VIEW `rows` AS " + query);
    return spark;
  }

  private String folder() {
    return "/warehouse/managed/" + database + ".db";
  }

  private void asSuperuser(String command, String path) throws Exception {
    try (Session hive = Session.open(HiveServer.CACHING, "hive", "")) {
      hive.run("dfs " + command + " " + folder() + path);
    }
  }
}
