package org.hivemerge.spark.acid.read;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.ReadMaxFiles;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.jspecify.annotations.Nullable;

/** A table as a stream's source. Each micro-batch is what has changed between two versions. */
public final class TableStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  public static final String MAX_WRITES = "max_writes";
  public static final String DELETES = "deletes";

  private final ConnectorOptions settings;
  private final ReadPlan plan;
  private final HiveTable table;
  private final @Nullable Long start;
  private final ReadLimit limit;
  private final boolean ignoresDeletes;
  private long lastAvailable = Long.MAX_VALUE;

  TableStream(ConnectorOptions settings, ReadPlan plan, Map<String, String> options) {
    this.settings = settings;
    this.plan = plan;
    table = plan.table;
    start = plan.versions.startOfStream();
    String most = options.getOrDefault(MAX_WRITES, "").trim();
    if (!most.matches("|0*[1-9]\\d{0,8}")) {
      throw ConnectorOptions.bad(MAX_WRITES, most, "a number of writes, such as 10");
    }
    // Spark has no limit of writes, and passes this one back unless its trigger wants all at once.
    limit = most.isEmpty() ? ReadLimit.allAvailable() : ReadLimit.maxFiles(Integer.parseInt(most));
    String deletes = options.getOrDefault(DELETES, "refuse").trim();
    if (!deletes.matches("(?i)refuse|ignore")) {
      throw ConnectorOptions.bad(DELETES, deletes, "refuse or ignore");
    }
    ignoresDeletes = deletes.equalsIgnoreCase("ignore");
  }

  @Override
  public Offset initialOffset() {
    return new StreamOffset(table.createdAt(), start == null ? StreamOffset.NOTHING : start, "");
  }

  @Override
  public Offset deserializeOffset(String json) {
    return StreamOffset.parse(json);
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    return limit;
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    lastAvailable = latestVersion();
  }

  @Override
  public Offset latestOffset() {
    return latestOffset(initialOffset(), ReadLimit.allAvailable());
  }

  @Override
  public Offset latestOffset(Offset reached, ReadLimit bound) {
    StreamOffset from = (StreamOffset) reached;
    requireSameTable(from);
    long latest = Math.min(lastAvailable, latestVersion());
    if (latest <= from.version) {
      return from;
    }
    return read(
        locked -> {
          VersionFiles files = new VersionFiles(locked, latest, latest);
          long most = bound instanceof ReadMaxFiles ? ((ReadMaxFiles) bound).maxFiles() : latest;
          long version =
              Math.min(
                  latest,
                  Math.max(Math.max(0, from.version) + most, leastAfter(from, files.folders)));
          return new StreamOffset(table.createdAt(), version, files.partitionsAt(version));
        });
  }

  @Override
  public InputPartition[] planInputPartitions(Offset reached, Offset end) {
    StreamOffset from = (StreamOffset) reached;
    StreamOffset to = (StreamOffset) end;
    requireSameTable(to);
    try {
      return from.version == to.version
          ? new InputPartition[0]
          : read(locked -> splits(from, to, locked)).toArray(new InputPartition[0]);
    } catch (Refusal refusal) {
      throw refusal.code() == ErrorCode.MERGE_VERSION_GONE ? toStartAgain(refusal) : refusal;
    }
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Erasures(settings, plan).readers(!plan.versions.areChanges());
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return table.toString();
  }

  private List<Split> splits(StreamOffset from, StreamOffset to, LockedTable locked) {
    boolean isFirst = from.version == StreamOffset.NOTHING;
    VersionFiles files = new VersionFiles(locked, isFirst ? to.version : from.version, to.version);
    if (isFirst) {
      files.requirePartitions(to.version, to.partitions);
      return files.rows(Split.Rows.ADDED, Split.Sizes.ofSession());
    }
    if (from.partitions.isEmpty()) {
      files.requireAllPartitions();
    } else if (!ignoresDeletes) {
      files.requirePartitions(from.version, from.partitions);
      files.requirePartitions(to.version, to.partitions);
    }
    List<Split> splits =
        from.partitions.isEmpty() ? files.changes() : files.changesOfKnownPartitions();
    splits.removeIf(split -> ignoresDeletes && split.rows == Split.Rows.DELETED);
    return splits;
  }

  /**
   * A micro-batch cannot end within a folder that mixes writes. The first one also takes in all
   * deletes.
   */
  private long leastAfter(StreamOffset from, List<AcidFolder> folders) {
    return folders.stream()
        .filter(
            folder ->
                (from.version == StreamOffset.NOTHING && folder.kind() != AcidFolder.Kind.DELTA)
                    || (table.isInsertOnly() && folder.firstWrite() < folder.lastWrite()))
        .mapToLong(AcidFolder::lastWrite)
        .max()
        .orElse(0);
  }

  private <T> T read(Function<LockedTable, T> planning) {
    return LockedTable.plan(settings, table, partition -> true, planning);
  }

  private long latestVersion() {
    return settings.metastore().transactions().writes(table.name()).latestVersion();
  }

  private void requireSameTable(StreamOffset offset) {
    TableSchema now = settings.metastore().tables().peek(table.name());
    if (now == null || now.createdAt() != offset.tableCreated) {
      throw toStartAgain(
          Refusal.of(
              ErrorCode.MERGE_VERSION_GONE,
              "The stream has read a table "
                  + table
                  + " that has since been dropped, renamed or replaced."));
    }
  }

  private static Refusal toStartAgain(Refusal refusal) {
    return refusal.followedBy(
        "To start again from the whole table, give the stream a new checkpointLocation, and no from_version but 0.");
  }
}
