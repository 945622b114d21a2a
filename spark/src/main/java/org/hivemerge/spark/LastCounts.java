package org.hivemerge.spark;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.jobs.JobResult;

/**
 * The result of each session's last write through format("hive-merge"), for a read of that format.
 */
final class LastCounts {
  /**
   * By a session, and by a stream's thread, because its foreachBatch writes in a copy of the
   * session.
   */
  private static final Map<Object, Map<TableName, JobResult>> RESULTS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private LastCounts() {}

  static JobResult keep(SparkSession spark, TableName target, Supplier<JobResult> job) {
    List<Map<TableName, JobResult>> kept = resultsFor(spark);
    kept.forEach(results -> results.remove(target));
    JobResult result = job.get();
    kept.forEach(results -> results.put(target, result));
    return result;
  }

  static JobResult of(SparkSession spark, TableName target) {
    return resultsFor(spark).stream()
        .map(results -> results.get(target))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(
            () ->
                Option.TARGET.refuse(
                    "is "
                        + target
                        + ", whose last merge in this session has not succeeded. To read its rows, use format(\"hive-acid\")."));
  }

  private static List<Map<TableName, JobResult>> resultsFor(SparkSession spark) {
    boolean isInStream = spark.sparkContext().getLocalProperty(MergeFormat.QUERY_ID) != null;
    return (isInStream
            ? Stream.<Object>of(Thread.currentThread(), spark)
            : Stream.<Object>of(spark))
        .map(owner -> RESULTS.computeIfAbsent(owner, unused -> new ConcurrentHashMap<>()))
        .collect(Collectors.toList());
  }
}
