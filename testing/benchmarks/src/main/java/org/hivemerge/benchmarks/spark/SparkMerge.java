package org.hivemerge.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import org.hivemerge.benchmarks.tables.Feed;
import org.hivemerge.embedded.EmbeddedHive;
import org.hivemerge.embedded.Tuning;
import org.hivemerge.embedded.spark.EmbeddedSpark;
import org.hivemerge.embedded.spark.SparkClient;
import org.hivemerge.embedded.spark.SparkRelease;

/** The contender format("hive-merge"), in Spark 3.5. */
record SparkMerge(SparkClient spark) {
  static final String NAME = "hive-merge in Spark";

  static EmbeddedSpark start(EmbeddedHive hive, Path home) throws IOException {
    return new EmbeddedSpark.Launch(hive.metastoreUri(), Tuning.MEASUREMENT)
        // Hive's local Tez runs one task at a time too.
        .set("spark.master", "local[1]")
        .set("spark.sql.shuffle.partitions", "2")
        // Plain ORC's times then read as the same wall-clock times.
        .javaOption("-Duser.timezone=UTC")
        .start(home, SparkRelease.SPARK3, hive.folder());
  }

  /**
   * It has its own copy of the target, because its writes withdraw the statistics by which Hive
   * plans.
   */
  Contender on(Workload workload, Feed feed, int scd) throws IOException, SQLException {
    String target = workload.mergeTarget("spark", scd);
    String options =
        feed.optionsFor(scd).entrySet().stream()
            .map(option -> ".option(\"%s\", \"%s\")".formatted(option.getKey(), option.getValue()))
            .collect(Collectors.joining());
    String merge =
        """
    spark.read().orc("%s").write().format("hive-merge").option("target", "acid.default.%s")
        %s.mode("append").save();"""
            .formatted(workload.bench().checkpoint(feed.table()).folder().toUri(), target, options);
    return new Contender(
        NAME, target, () -> spark.runJava(merge), workload.digestOfMerge(target, scd));
  }
}
