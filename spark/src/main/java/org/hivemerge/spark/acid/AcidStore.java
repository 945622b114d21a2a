package org.hivemerge.spark.acid;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.hivemerge.core.acid.FullAcid;
import org.hivemerge.core.acid.Lease;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.ledger.files.FolderOwners;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.PartitionName;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.hivemerge.spark.acid.plans.PlannedTable;
import org.hivemerge.spark.acid.table.Definitions;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.transaction.Statement;
import org.hivemerge.spark.acid.write.StreamMarks;
import org.hivemerge.spark.store.Compaction;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.KnownTables;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.Store;
import org.hivemerge.spark.store.Transaction;
import org.jspecify.annotations.Nullable;

/** Hive's full ACID tables, whose one transaction takes all of a job's tables. */
public final class AcidStore implements Store {
  final ConnectorOptions settings;
  private final Metastore metastore;

  /** A transaction checks that its target is still the same, once it has the locks. */
  private final Map<TableName, HiveTable> targets = new HashMap<>();

  public AcidStore(ConnectorOptions settings) {
    this.settings = settings;
    metastore = settings.metastore();
  }

  @Override
  public KnownTables tables() {
    return new Described();
  }

  @Override
  public CommitLog commitLog() {
    Transactions calls = metastore.transactions();
    return new CommitLog() {
      @Override
      public TransactionState stateOf(long transaction) {
        return calls.stateOf(transaction);
      }

      @Override
      public CommittedIds writes(TableName table) {
        return calls.writes(table);
      }

      @Override
      public String howToEnd(long transaction) {
        return "If its owner died, the metastore aborts it after hive.txn.timeout, or an administrator can run ABORT TRANSACTIONS "
            + transaction
            + " in Hive.";
      }
    };
  }

  @Override
  public RecordStore recordOf(TableName table) {
    return new AcidRecordFolder(settings, targets.computeIfAbsent(table, this::describe));
  }

  @Override
  public Configuration hadoopConf() {
    return settings.hadoopConf();
  }

  @Override
  public String user() {
    return metastore.user();
  }

  @Override
  public boolean printsScale() {
    return !metastore.isHive3();
  }

  @Override
  public Set<TableName> tablesIn(LogicalPlan query) {
    return PlannedTable.namesIn(query, metastore);
  }

  @Override
  public Transaction begin(
      List<TableName> written, Set<TableName> read, @Nullable MicroBatch batch) {
    HiveTable target = targets.computeIfAbsent(written.get(0), this::describe);
    Intent intent = Intent.toMerge(target).readingByItself();
    for (TableName side : written.subList(1, written.size())) {
      intent.withLease(side);
      if (metastore.tables().exists(side)) {
        intent.alsoUpdating(side);
      }
    }
    read.forEach(intent::alsoSharing);
    StreamMarks marks =
        batch == null ? null : new StreamMarks(settings, target.name(), batch.query);
    AcidTransaction transaction = (marks == null ? intent : marks.addTo(intent)).begin(settings);
    return new JobTransaction(this, transaction, marks, batch == null ? 0 : batch.number);
  }

  @Override
  public void create(TableSchema table) {
    new Definitions(settings).create(table);
  }

  @Override
  public List<Compaction> compact(List<TableName> tables, boolean isMajor, Duration wait) {
    Compactions requests = new Compactions(settings, isMajor);
    tables.forEach(table -> requests.request(describe(table)));
    requests.readStates();
    if (!wait.isZero()) {
      requests.await(wait);
    }
    return requests.all;
  }

  @Override
  public <T> T read(Function<Transaction, T> job) {
    return Statement.read(
        metastore, transaction -> job.apply(new JobTransaction(this, transaction, null, 0)));
  }

  @Override
  public <T> T readAnew(Function<Transaction, T> job) {
    return Statement.readAnew(
        metastore, transaction -> job.apply(new JobTransaction(this, transaction, null, 0)));
  }

  /** A server without doAs must be able to use a side table as it does the target. */
  void shareWithOwnersOfTargets(TableName side) {
    Path folder = new Path(describe(side).location());
    try {
      for (HiveTable target : targets.values()) {
        FolderOwners.of(folder.getFileSystem(hadoopConf()), new Path(target.location()))
            .admitTo(folder);
      }
    } catch (IOException e) {
      throw FileErrors.writing(folder, e);
    }
  }

  /** All that a scan or a write needs of a table, as it is now. */
  HiveTable describe(TableName name) {
    return metastore
        .tables()
        .find(name)
        .orElseThrow(
            () ->
                Refusal.of(
                    ErrorCode.MERGE_CONFLICT,
                    name + " was dropped during the merge, and nothing was written."));
  }

  private final class Described extends KnownTables {
    Described() {
      super(metastore.tables());
    }

    @Override
    public Map<String, String> defaults(TableName name) {
      Map<String, String> defaults = new HashMap<>();
      describe(name)
          .columns()
          .forEach(
              column -> defaults.compute(column.name(), (unused, none) -> column.defaultValue()));
      return defaults;
    }

    @Override
    public StoredTimes storedTimes() {
      return StoredTimes.ORC;
    }

    @Override
    public String notWritable() {
      return FullAcid.IS_NOT;
    }

    @Override
    public List<List<String>> partitions(TableName name) {
      return metastore.partitions().names(describe(name)).stream()
          .map(PartitionName::values)
          .collect(Collectors.toList());
    }

    @Override
    public String nullPartition() {
      return PartitionName.DEFAULT;
    }

    @Override
    public boolean holdsName(TableName name) {
      return name.table().length() <= Lease.LONGEST_LOCK_NAME;
    }
  }
}
