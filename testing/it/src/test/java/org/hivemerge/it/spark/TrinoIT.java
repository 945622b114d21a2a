package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.it.spark.rig.Trino;
import org.junit.jupiter.api.Test;

/** A third reader, which shares no code with Hive or Spark. */
class TrinoIT extends SparkTest {
  @Test
  void readsMergedAndCompactedTables() throws Exception {
    sql("CREATE TABLE flat (id BIGINT, n INT, p INT)" + ACID);
    sql(
        "CREATE TABLE laid_out (id BIGINT, n INT) PARTITIONED BY (p INT) CLUSTERED BY (id) INTO 3 BUCKETS"
            + ACID);
    spark3.run("SET spark.sql.adaptive.enabled=false");
    String merge =
        "MERGE INTO %s t USING (SELECT id, 1 AS n, 0 AS p FROM range(%d, %d)) s ON t.id = s.id"
            + " WHEN MATCHED AND s.id %% 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET n = t.n + 1, p = s.p"
            + " WHEN NOT MATCHED THEN INSERT *";
    try (Trino trino = new Trino(hive)) {
      for (String table : List.of("flat", "laid_out")) {
        spark3.run("INSERT INTO " + table + " SELECT id, 0, id % 2 FROM range(100)");
        spark4.run(String.format(merge, table, 80, 120));
        assertReads(trino, table, "110|30");
        compact(table, "minor");
        assertReads(trino, table, "110|30");
        compact(table, "major");
        spark3.run(String.format(merge, table, 110, 130));
        assertReads(trino, table, "115|40");
        spark3.runJava(
            """
            spark.sql("SELECT 200L AS id, 5 AS n, 0 AS p").write().format("hive-merge").option("target", "acid.%s.%s")
                .option("key", "id").option("scd", "1").option("hash", "none").mode("append").save();
            return null;"""
                .formatted(database, table));
        assertReads(trino, table, "116|45");
      }
    }
  }

  private void assertReads(Trino trino, String table, String countAndSum) throws Exception {
    assertAllRead("SELECT count(*), sum(n) FROM " + table, countAndSum);
    String inTrino = "SELECT * FROM hive." + database + "." + table;
    assertThat(trino.run(inTrino))
        .containsExactlyInAnyOrderElementsOf(sql("SELECT * FROM " + table));
    // Trino skips the other buckets' files.
    assertThat(trino.run(inTrino + " WHERE id = 81")).containsExactly("81|1|0");
  }
}
