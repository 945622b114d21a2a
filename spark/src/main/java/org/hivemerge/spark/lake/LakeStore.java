package org.hivemerge.spark.lake;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructField;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.Compaction;
import org.hivemerge.spark.store.CopiedPartition;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.KnownTables;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.Original;
import org.hivemerge.spark.store.Store;
import org.hivemerge.spark.store.Transaction;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** An Iceberg or a Delta table with its side tables, which commit one at a time. */
public final class LakeStore implements Store {
  final LakeCatalog catalog;
  final TableName target;
  final LakeLog log;

  private final Configuration conf;

  /** Takes the settings by which it reaches the record and the ledger. */
  public LakeStore(LakeCatalog catalog, TableName target, Configuration conf) {
    this.catalog = catalog;
    this.target = target;
    this.conf = conf;
    log = new LakeLog(catalog, target);
  }

  @Override
  public KnownTables tables() {
    return new Described();
  }

  @Override
  public CommitLog commitLog() {
    return log;
  }

  @Override
  public RecordStore recordOf(TableName table) {
    return new LakeRecord(this, table);
  }

  @Override
  public Configuration hadoopConf() {
    return conf;
  }

  @Override
  public String user() {
    return Frames.context().sparkUser();
  }

  @Override
  public boolean printsScale() {
    return true;
  }

  @Override
  public Set<TableName> tablesIn(LogicalPlan query) {
    return catalog.tablesIn(query);
  }

  @Override
  public Transaction begin(
      List<TableName> written, Set<TableName> read, @Nullable MicroBatch batch) {
    notePlaces();
    return new LakeTransaction(this, written, batch);
  }

  @Override
  public void create(TableSchema table) {
    catalog.create(
        table.name(),
        SparkTypes.valuesOf(table.columns()),
        table.partitionColumns().stream().map(Column::name).collect(Collectors.toList()),
        table.properties());
  }

  /** It is done when this returns. */
  @Override
  public List<Compaction> compact(List<TableName> tables, boolean isMajor, Duration wait) {
    List<Compaction> done = new ArrayList<>();
    for (TableName name : tables) {
      LakeTable table = catalog.get(name);
      try {
        done.addAll(Rewrites.compact(new TableState(name, table), isMajor));
      } finally {
        table.release();
      }
    }
    return done;
  }

  @Override
  public List<CopiedPartition> copy(Original original, boolean verifies, boolean isDryRun) {
    Migration migration = new Migration(this, original);
    return isDryRun ? migration.compare() : migration.run(verifies);
  }

  @Override
  public <T> T read(Function<Transaction, T> job) {
    Transaction transaction = new LakeTransaction(this, Collections.singletonList(target), null);
    try {
      return job.apply(transaction);
    } finally {
      transaction.end();
    }
  }

  @Override
  public <T> T readAnew(Function<Transaction, T> job) {
    return read(job);
  }

  /** Comes before anything is stored that knows a column by its place. */
  void notePlaces() {
    catalog
        .find(target)
        .filter(table -> !table.obstacle().isPresent())
        .ifPresent(table -> catalog.setProperties(target, LakeSchemas.missingPlaces(table)));
  }

  private final class Described extends KnownTables {
    Described() {
      super(catalog);
    }

    @Override
    public Map<String, String> defaults(TableName name) {
      LakeTable table = catalog.get(name);
      Map<String, String> defaults = new HashMap<>();
      for (StructField column : table.columns().fields()) {
        defaults.compute(
            column.name().toLowerCase(Locale.ROOT), (unused, none) -> table.defaultOf(column));
      }
      return defaults;
    }

    @Override
    public StoredTimes storedTimes() {
      return StoredTimes.MICROSECONDS;
    }

    @Override
    public String notWritable() {
      return "is neither an Iceberg nor a Delta table. For one of Hive's transactional tables, name their catalog.";
    }

    @Override
    public List<List<String>> partitions(TableName name) {
      return Collections.emptyList();
    }

    @Override
    public String nullPartition() {
      return "";
    }

    @Override
    public boolean holdsName(TableName name) {
      return true;
    }
  }
}
