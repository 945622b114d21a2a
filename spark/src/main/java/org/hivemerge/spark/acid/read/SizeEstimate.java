package org.hivemerge.spark.acid.read;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.internal.SQLConf;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.files.Listing;
import org.hivemerge.spark.acid.files.PartitionFiles;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.types.PartitionFilter;
import org.hivemerge.spark.values.SparkTypes;

/**
 * A scan's size for Spark's planner, from the files, because the metastore's figures may be stale.
 * It takes no lock and opens no transaction, so EXPLAIN leaves none behind.
 */
final class SizeEstimate implements Statistics {
  private static final int SAMPLED_PARTITIONS = 32;

  private final OptionalLong bytes;

  SizeEstimate(ConnectorOptions settings, ReadPlan plan) {
    bytes = estimate(settings, plan);
  }

  @Override
  public OptionalLong sizeInBytes() {
    return bytes;
  }

  @Override
  public OptionalLong numRows() {
    return OptionalLong.empty();
  }

  private static OptionalLong estimate(ConnectorOptions settings, ReadPlan plan) {
    List<String> partitions = new ArrayList<>(settings.metastore().partitions().names(plan.table));
    partitions.removeIf(new PartitionFilter(plan.table, plan.filters).negate());
    List<String> sample = new ArrayList<>();
    int sampled = Math.min(SAMPLED_PARTITIONS, partitions.size());
    for (long i = 0; i < sampled; i++) {
      sample.add(partitions.get((int) (i * partitions.size() / sampled)));
    }
    double fileBytes;
    try {
      fileBytes = bytesIn(settings, plan.table, sample);
    } catch (Refusal e) {
      if (e.code() != ErrorCode.MERGE_SNAPSHOT_GONE) {
        throw e;
      }
      return OptionalLong.empty();
    }
    double rowWidth =
        plan.table.columns().stream()
            .mapToInt(c -> SparkTypes.valueTypeOf(c.plain()).defaultSize())
            .sum();
    SQLConf sql = SQLConf.get();
    double bytes = fileBytes * sql.fileCompressionFactor() * plan.output.defaultSize() / rowWidth;
    if (sampled == partitions.size()) {
      return OptionalLong.of((long) Math.ceil(bytes));
    }
    // A sample can miss the one large partition, so it never leads to a broadcast.
    return OptionalLong.of(
        Math.max(
            (long) (bytes * partitions.size() / sampled), sql.autoBroadcastJoinThreshold() + 1));
  }

  private static long bytesIn(ConnectorOptions settings, HiveTable table, List<String> partitions) {
    Metastore metastore = settings.metastore();
    CommittedIds transactions = metastore.transactions().committed();
    Snapshot now =
        new Snapshot(
            metastore.transactions().writes(table.name(), transactions), transactions, false);
    return Listing.of(
            metastore.partitions().locations(table, partitions),
            settings.hadoopConf(),
            now,
            Lister.Purpose.ROWS)
        .stream()
        .mapToLong(PartitionFiles::bytes)
        .sum();
  }
}
