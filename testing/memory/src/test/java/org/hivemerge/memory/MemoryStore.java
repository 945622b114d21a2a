package org.hivemerge.memory;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.store.Compaction;
import org.hivemerge.spark.store.KnownTables;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.Store;
import org.hivemerge.spark.store.Transaction;

/** A store without files, partitions or locks, which commits one table at a time. */
final class MemoryStore implements Store, Directory, CommitLog {
  private static final Configuration CONF = new Configuration();

  final Map<TableName, MemoryTable> tables = new HashMap<>();

  /** Each commit has a number. Any that is not here has failed. */
  final Set<Long> committed = new HashSet<>();

  long lastCommit;

  /** The table whose commits fail, if any. */
  TableName broken;

  private long clock;

  void create(TableName name, List<Column> columns, Map<String, String> properties) {
    tables.put(
        name,
        new MemoryTable(
            new TableSchema(name, TableSchema.Kind.WRITABLE, columns, properties, ++clock)));
  }

  @Override
  public TableSchema peek(TableName name) {
    return tables.containsKey(name) ? tables.get(name).schema : null;
  }

  @Override
  public boolean anyNear(TableName target, Predicate<TableSchema> test) {
    return tables.values().stream().map(table -> table.schema).anyMatch(test);
  }

  @Override
  public TransactionState stateOf(long transaction) {
    return committed.contains(transaction) ? TransactionState.COMMITTED : TransactionState.ABORTED;
  }

  @Override
  public CommittedIds writes(TableName table) {
    return tables.containsKey(table) ? tables.get(table).writes() : CommittedIds.NONE;
  }

  @Override
  public String howToEnd(long transaction) {
    return "It ends with its process.";
  }

  @Override
  public KnownTables tables() {
    return new Described();
  }

  @Override
  public CommitLog commitLog() {
    return this;
  }

  @Override
  public RecordStore recordOf(TableName table) {
    return new TextRecord(tables.get(table));
  }

  @Override
  public Configuration hadoopConf() {
    return CONF;
  }

  @Override
  public String user() {
    return "tester";
  }

  @Override
  public boolean printsScale() {
    return true;
  }

  @Override
  public Set<TableName> tablesIn(LogicalPlan query) {
    return Set.of();
  }

  @Override
  public Transaction begin(List<TableName> written, Set<TableName> read, MicroBatch batch) {
    return new MemoryTransaction(this);
  }

  @Override
  public void create(TableSchema table) {
    create(table.name(), table.columns(), table.properties());
  }

  @Override
  public List<Compaction> compact(List<TableName> tables, boolean isMajor, Duration wait) {
    return List.of();
  }

  @Override
  public <T> T read(Function<Transaction, T> job) {
    return job.apply(new MemoryTransaction(this));
  }

  @Override
  public <T> T readAnew(Function<Transaction, T> job) {
    return read(job);
  }

  private final class Described extends KnownTables {
    Described() {
      super(MemoryStore.this);
    }

    @Override
    public Map<String, String> defaults(TableName name) {
      return tables.get(name).defaults;
    }

    @Override
    public StoredTimes storedTimes() {
      return StoredTimes.ALL;
    }

    @Override
    public String notWritable() {
      return "is not in memory.";
    }

    @Override
    public List<List<String>> partitions(TableName name) {
      return List.of();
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

  private record TextRecord(MemoryTable table) implements RecordStore {
    @Override
    public String read() {
      return table.record;
    }

    @Override
    public void update(UnaryOperator<String> change) {
      table.record = change.apply(table.record);
    }

    @Override
    public boolean lacksFiles() {
      return table.rows.isEmpty();
    }

    @Override
    public boolean mayHaveGainedRowsAfter(long version) {
      return true;
    }

    @Override
    public List<String> partitions() {
      return List.of();
    }

    @Override
    public Clutter clutter(CommittedIds writes) {
      return Clutter.NONE;
    }

    @Override
    public boolean countsAlterAsWrite() {
      return true;
    }

    @Override
    public void setProperties(Map<String, String> properties) {
      table.setProperties(properties);
    }

    @Override
    public String user() {
      return "tester";
    }

    @Override
    public String toString() {
      return "the memory of " + table.schema;
    }
  }
}
