package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.tables.Feed;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;

/** The contender format("hive-merge"). */
public record SparkMerge(SparkClient spark) {
  static final String NAME = "hive-merge in Spark";

  public static EmbeddedSpark start(EmbeddedHive hive, Path home) throws IOException {
    return launch(hive).start(home, SparkRelease.SPARK3, hive.folder());
  }

  static EmbeddedSpark.Launch launch(EmbeddedHive hive) {
    return new EmbeddedSpark.Launch(hive.metastoreUri(), Tuning.MEASUREMENT)
        // Hive's local Tez runs one task at a time too.
        .set("spark.master", "local[1]")
        .set("spark.sql.shuffle.partitions", "2")
        // Plain ORC's times then read as the same wall-clock times.
        .javaOption("-Duser.timezone=UTC");
  }

  /**
   * It has its own copy of the target, because its writes withdraw the statistics by which Hive
   * plans.
   */
  public Contender on(Workload workload, Feed feed, int scd) throws IOException, SQLException {
    String target = workload.mergeTarget("spark", scd);
    return on(
        workload.bench(),
        feed.table(),
        target,
        feed.optionsFor(scd),
        workload.digestOfMerge(target, scd));
  }

  Contender on(
      Bench bench, String source, String target, Map<String, String> given, String digest) {
    Map<String, String> options = new HashMap<>(given);
    options.put("target", target);
    return Contender.ofMerge(bench, NAME, options, merge(bench, source, target, given), digest);
  }

  public Bench.Work merge(Bench bench, String source, String target, Map<String, String> given) {
    String options =
        given.entrySet().stream()
            .map(option -> ".option(\"%s\", \"%s\")".formatted(option.getKey(), option.getValue()))
            .collect(Collectors.joining());
    String merge =
        """
        spark.read().orc("%s").write().format("hive-merge").option("target", "acid.default.%s")
            %s.mode("append").save();"""
            .formatted(bench.checkpoint(source).folder().toUri(), target, options);
    return () -> spark.runJava(merge);
  }
}
