package org.hivemerge.spark.acid;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.commit.OpenTransaction;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.ledger.files.StrayFolders;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.NewTable;
import org.hivemerge.spark.acid.metastore.Tables;
import org.hivemerge.spark.acid.read.LockedTable;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.acid.table.Definitions;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.types.PartitionValues;
import org.hivemerge.spark.acid.write.StreamMarks;
import org.hivemerge.spark.acid.write.WriteTarget;
import org.hivemerge.spark.acid.write.Writes;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.store.Transaction;
import org.jspecify.annotations.Nullable;

/** A job's one transaction in the metastore. It has held its leases since before its snapshot. */
final class JobTransaction implements Transaction, OpenTransaction {
  private final AcidStore store;
  private final ConnectorOptions settings;
  private final Tables tables;
  private final AcidTransaction transaction;
  private final @Nullable StreamMarks marks;
  private final long batch;
  private final Writes writes;

  /** A write is refused if its table is no longer as it was read. */
  private final Map<TableName, HiveTable> described = new HashMap<>();

  JobTransaction(
      AcidStore store, AcidTransaction transaction, @Nullable StreamMarks marks, long batch) {
    this.store = store;
    this.transaction = transaction;
    this.marks = marks;
    this.batch = batch;
    settings = store.settings;
    tables = settings.metastore().tables();
    writes = new Writes(settings, transaction);
  }

  /** A merge leaves known rows unchanged, but a ledger has room for one batch of each number. */
  @Override
  public boolean isNewBatch(boolean isInLedger) {
    return marks == null || marks.isNew(transaction, batch, !isInLedger);
  }

  @Override
  public CommittedIds seenWrites(TableName table) {
    // The snapshot comes with the first table.
    if (described.isEmpty()) {
      describe(table);
    }
    return transaction.seenWrites(table);
  }

  @Override
  public TableScan scan(TableName name, @Nullable Predicate<InternalRow> partitions) {
    HiveTable table = describe(name);
    PartitionValues values = new PartitionValues(table);
    return RowScan.of(
        new LockedTable(
            settings,
            transaction,
            table,
            partition -> partitions == null || partitions.test(values.parse(partition))));
  }

  @Override
  public TableScan scanVersion(TableName table, long version) {
    return RowScan.ofVersion(whole(table), version);
  }

  @Override
  public void requireWritable(TableName table, boolean addsRows, List<StructField> newColumns) {
    new WriteTarget(settings, describe(table), false).requireRowChanges(addsRows);
    newColumns.forEach(Definitions::columnOf);
  }

  @Override
  public void create(Definition side) {
    NewTable design =
        new NewTable(
            side.name(),
            side.columns().stream().map(HiveColumn::of).collect(Collectors.toList()),
            Collections.emptyList());
    side.properties().forEach(design::setProperty);
    design.setProperty("comment", side.comment());
    // Hive creates a side table before it asks for the lease, and perhaps for other options.
    if (!tables.create(design)) {
      throw Refusal.conflict(side.name() + " was created");
    }
    store.shareWithOwnersOfTargets(side.name());
  }

  @Override
  public void addColumns(TableName table, List<StructField> columns) {
    tables.alter(
        table,
        columns.stream().map(Definitions::columnOf).collect(Collectors.toList()),
        Collections.emptyMap());
    described.computeIfPresent(table, (unused, earlier) -> store.describe(table));
  }

  @Override
  public void setProperties(TableName table, Map<String, String> properties) {
    tables.alter(table, Collections.emptyList(), properties);
  }

  @Override
  public void drop(TableName table) {
    tables.drop(table, Tables.Files.PURGE);
  }

  @Override
  public boolean commitsAtOnce() {
    return true;
  }

  @Override
  public void commit(Map<TableName, RowWrites> changes, Consumer<OpenTransaction> claim) {
    changes.forEach(
        (table, rows) -> writes.add(described.computeIfAbsent(table, store::describe), rows));
    if (!changes.isEmpty()) {
      writes.publish(() -> claim.accept(this));
    }
    if (marks != null) {
      marks.note(transaction, batch);
    }
    transaction.commit();
  }

  /** It takes one write id of its target, whether it changes a row or not. */
  @Override
  public long ownWrites(TableName table) {
    return 1;
  }

  @Override
  public @Nullable Long writeIdOf(TableName table) {
    return writes.writeIdOf(table);
  }

  @Override
  public LongSummaryStatistics fileSizes() {
    return writes.fileSizes();
  }

  /**
   * A deleted row stays on the disk until its partition is compacted, be it one that the row has
   * left.
   */
  @Override
  public long purge(TableName table, StructType columns, RowTest isErased) {
    Set<String> partitions =
        RowScan.ofDisk(whole(table), Lister.Purpose.HIDDEN_ROWS)
            .partitionsHolding(columns, isErased);
    partitions.forEach(
        partition -> settings.metastore().transactions().requestCompaction(table, partition, true));
    return partitions.size();
  }

  @Override
  public Set<String> placesHolding(TableName table, StructType columns, RowTest isSought) {
    return RowScan.ofDisk(whole(table), Lister.Purpose.ALL_ROWS)
        .partitionsHolding(columns, isSought)
        .stream()
        .map(partition -> partition.isEmpty() ? table.toString() : table + " " + partition)
        .collect(Collectors.toSet());
  }

  @Override
  public Set<String> strayFolders(TableName name) {
    HiveTable table = describe(name);
    try {
      return StrayFolders.of(
          new Path(table.location()),
          settings.metastore().partitions().folders(table).values(),
          settings.hadoopConf());
    } catch (IOException e) {
      throw FileErrors.reading(table.location(), e);
    }
  }

  @Override
  public void end() {
    transaction.end();
  }

  @Override
  public long id() {
    return transaction.id();
  }

  @Override
  public String snapshot() {
    return "its only one";
  }

  @Override
  public String queryId() {
    return SparkSession.active().sparkContext().applicationId();
  }

  @Override
  public CommittedIds visibleWrites(TableName table) {
    return transaction.seenWrites(table);
  }

  @Override
  public boolean takeLease(Write write) {
    return false;
  }

  private LockedTable whole(TableName table) {
    return new LockedTable(settings, transaction, describe(table));
  }

  private HiveTable describe(TableName name) {
    HiveTable table = described.computeIfAbsent(name, store::describe);
    transaction.read(settings, table);
    return table;
  }
}
