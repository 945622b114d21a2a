package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Hive 3 has no write events, so its listeners hear of Spark's files as they do of Hive's. */
@EnabledIfSystemProperty(named = "hive.release", matches = "HIVE3")
class ListenersIT {
  @Test
  void aListenerHearsOfEachNewFile(@TempDir Path classes) throws Exception {
    try (EmbeddedHive hive =
            Servers.startWithMetastore(
                Map.of(
                    "hive.metastore.event.listeners",
                    getClass().getPackageName() + ".FileListener"),
                Servers.compileForServer(classes, getClass(), "FileListener.java"));
        EmbeddedSpark driver =
            EmbeddedSpark.beside(hive, Servers.HOME, SparkRelease.SPARK3, Tuning.SMALL_DATA)) {
      SparkClient spark = driver.connect();
      spark.run("CREATE TABLE acid.default.tgt (id BIGINT, p INT) PARTITIONED BY (p)");

      spark.run("INSERT INTO acid.default.tgt VALUES (1, 1), (2, 2)");

      assertThat(Files.readAllLines(hive.folder().resolve("heard")))
          .map(file -> file.replaceFirst(".*/tgt/", ""))
          .containsExactlyInAnyOrder(
              "p=1/delta_0000001_0000001_0000/bucket_00000",
              "p=2/delta_0000001_0000001_0000/bucket_00000");
    }
  }
}
