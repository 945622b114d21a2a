package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.cluster.node.Await;
import org.hivemerge.it.cluster.node.StandaloneSpark;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Spark's jar on HDFS and a metastore under Kerberos. */
class SparkIT extends ClusterTest {
  private static final String SUMMARY = "SELECT count(*), count(DISTINCT id), sum(n) FROM tgt";

  @ParameterizedTest
  @EnumSource
  void executorsInProcessesOfTheirOwnWriteWhatHiveReads(SparkRelease release) throws Exception {
    alice.run(
        "CREATE TABLE tgt (id BIGINT, n INT) PARTITIONED BY (p INT) CLUSTERED BY (id) INTO 2 BUCKETS"
            + ACID);
    try (StandaloneSpark cluster = new StandaloneSpark(release, "carol");
        EmbeddedSpark driver = cluster.driver("carol")) {
      SparkClient spark = driver.connect();
      spark.run("USE acid." + database);
      spark.run("SET spark.sql.sources.parallelPartitionDiscovery.threshold=1");
      spark.run("INSERT INTO tgt SELECT id, 0, id % 2 FROM range(1000)");
      alice.run("DELETE FROM tgt WHERE id < 100");
      spark.run(
          "MERGE INTO tgt t USING (SELECT id, 1 AS n, 0 AS p FROM range(900, 1100)) s ON t.id = s.id"
              + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
      assertThat(alice.run(SUMMARY)).containsExactly("1000|1000|200");

      alice.run("ALTER TABLE tgt PARTITION (p = 0) COMPACT 'major'");
      Await.until(
          "the compaction has ended",
          () ->
              alice
                  .run("SHOW COMPACTIONS " + database + ".tgt")
                  .toString()
                  .contains("|succeeded|"));
      assertThat(spark.run(SUMMARY)).containsExactly(List.of("1000", "1000", "200"));

      alice.run(
          "CREATE TABLE history (id BIGINT, n INT, row_hash BIGINT, valid_from INT, valid_to INT)"
              + ACID);
      for (int seq : new int[] {1, 9, 5}) {
        spark.runJava(
            """
            spark.range(0, 1000, 1, 2).selectExpr("id", "%d AS n", "%1$d AS seq").write().format("hive-merge")
                .option("target", "history").option("key", "id").option("scd", 2).option("sequence", "seq").save();"""
                .formatted(seq));
      }
      assertThat(
              alice.run(
                  "SELECT n, valid_from, valid_to, count(*) FROM history GROUP BY n, valid_from, valid_to"))
          .containsExactlyInAnyOrder("1|1|5|1000", "5|5|9|1000", "9|9|NULL|1000");

      Path attempts = Files.createTempDirectory("attempts");
      spark.run("SET spark.sql.adaptive.enabled=false");
      spark.run(
          "CREATE TABLE copied AS SELECT id FROM range(0, 2000, 1, 2) WHERE id <> 1999 OR java_method('%s', 'awaitCopy', '%s') = 'true'"
              .formatted(Straggler.class.getName(), attempts));
      assertThat(attempts.resolve("second")).exists();
      assertThat(alice.run("SELECT count(*), count(DISTINCT id) FROM copied"))
          .containsExactly("2000|2000");
      spark.runJava("spark.stop();");
    }
  }

  /** That is all that a driver has in YARN's cluster mode. */
  @Test
  void aDelegationTokenServesInPlaceOfATicket() throws Exception {
    alice.run("CREATE TABLE tgt (id BIGINT, n INT)" + ACID);
    Path tokens = StandaloneSpark.tokensOf("carol");
    String insert = "INSERT INTO acid." + database + ".tgt VALUES (1, 5)";

    try (EmbeddedSpark withToken = StandaloneSpark.alone("HADOOP_TOKEN_FILE_LOCATION", tokens);
        EmbeddedSpark withNothing =
            StandaloneSpark.alone("KRB5CCNAME", tokens.resolveSibling("missing"))) {
      withToken.connect().run(insert);
      assertThat(
              assertThrows(SQLException.class, () -> withNothing.connect().run(insert))
                  .getMessage())
          .contains("MERGE_METASTORE_REFUSED: ", "Run kinit");
    }
    assertThat(alice.run(SUMMARY)).containsExactly("1|1|5");
  }
}
