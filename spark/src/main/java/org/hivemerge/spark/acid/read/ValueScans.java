package org.hivemerge.spark.acid.read;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.text.Form;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.files.Listing;
import org.hivemerge.spark.acid.files.PartitionFiles;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Partitions;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.Original;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** A table's rows and its changes, as a query sees them, in a transaction that the caller holds. */
public final class ValueScans {
  private static final String CREATED = "created";
  private static final String VERSION = "version";
  private static final String PARTITIONS = "partitions";

  private final ConnectorOptions settings;
  private final AcidTransaction transaction;
  private final HiveTable table;
  private final Snapshot snapshot;

  public ValueScans(ConnectorOptions settings, AcidTransaction transaction, HiveTable table) {
    this.settings = settings;
    this.transaction = transaction;
    this.table = table;
    transaction.read(settings, table);
    snapshot = transaction.read(settings, table, settings.metastore().partitions().names(table));
  }

  public Dataset<Row> rows() {
    Partitions partitions = settings.metastore().partitions();
    List<PartitionFiles> listing =
        Listing.of(
            partitions.locations(table, partitions.names(table)),
            settings.hadoopConf(),
            snapshot,
            Lister.Purpose.ROWS);
    return frameOf(Split.plan(listing, snapshot.writes(), Split.Sizes.ofSession()));
  }

  /**
   * See {@link Original#mark}. While a write has overtaken an open one, no version has these rows.
   */
  public String mark() {
    long version = snapshot.writes().latestVersion();
    return !snapshot.writes().isVersion()
        ? ""
        : Form.EMPTY
            .with(CREATED, table.createdAt())
            .with(VERSION, version)
            .with(
                PARTITIONS,
                new VersionFiles(settings, table, snapshot, version, version).partitionsAt(version))
            .toString();
  }

  public Original.@Nullable Changes changesSince(String mark) {
    Form earlier = new Form(mark);
    long first = earlier.number(VERSION);
    long last = snapshot.writes().latestVersion();
    if (earlier.number(CREATED) != table.createdAt()
        || first > last
        || !snapshot.writes().isVersion()) {
      return null;
    }
    try {
      VersionFiles files = new VersionFiles(settings, table, snapshot, first, last);
      if (!files.partitionsAt(first).equals(earlier.get(PARTITIONS))) {
        return null;
      }
      Map<Boolean, List<Split>> areDeleted =
          (first == last ? Stream.<Split>empty() : files.changesOfKnownPartitions().stream())
              .collect(
                  Collectors.partitioningBy(
                      split -> split.slices.get(0).rows == Split.Rows.DELETED));
      return new Original.Changes(
          frameOf(Objects.requireNonNull(areDeleted.get(false))),
          frameOf(Objects.requireNonNull(areDeleted.get(true))));
    } catch (Refusal refusal) {
      if (refusal.code() != ErrorCode.MERGE_VERSION_GONE) {
        throw refusal;
      }
      return null;
    }
  }

  private Dataset<Row> frameOf(List<Split> splits) {
    transaction.requireOpen();
    StructType columns = SparkTypes.valuesOf(table.layout());
    ReadPlan plan =
        new ReadPlan(
            table, columns, Collections.emptyList(), settings.truncatesNanos(), Versions.LATEST);
    Broadcast<SerializableConfiguration> conf = ReaderFactory.sharedConf(settings);
    JavaRDD<InternalRow> rows =
        splits.isEmpty()
            ? Frames.context().emptyRDD()
            : Frames.context()
                .parallelize(splits, splits.size())
                .flatMap(
                    split ->
                        Iterators.map(
                            new Cursor(plan, split, 0, conf.value().value()), RowCursor::row));
    return Frames.of(SparkSession.active(), rows, columns);
  }
}
