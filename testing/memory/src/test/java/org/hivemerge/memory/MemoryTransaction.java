package org.hivemerge.memory;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.commit.OpenTransaction;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.store.Transaction;
import org.hivemerge.spark.values.ValueType;

/** One job on a {@link MemoryStore}. No other job runs beside it. */
final class MemoryTransaction implements Transaction, OpenTransaction {
  private final MemoryStore store;
  private final Map<TableName, Long> ownWrites = new HashMap<>();

  /** A row to delete, or the cells of one to insert. */
  private record Written(Long deleted, List<String> inserted) implements Serializable {}

  MemoryTransaction(MemoryStore store) {
    this.store = store;
  }

  @Override
  public boolean isNewBatch(boolean isInLedger) {
    return true;
  }

  @Override
  public CommittedIds seenWrites(TableName table) {
    return store.writes(table);
  }

  @Override
  public TableScan scan(TableName table, Predicate<InternalRow> partitions) {
    return scanVersion(table, store.tables.get(table).version);
  }

  @Override
  public TableScan scanVersion(TableName table, long version) {
    return new MemoryScan(store.tables.get(table), version);
  }

  @Override
  public void requireWritable(TableName table, boolean addsRows, List<StructField> newColumns) {}

  @Override
  public void create(Definition table) {
    store.create(table.name(), table.columns(), table.properties());
  }

  @Override
  public void addColumns(TableName name, List<StructField> columns) {
    MemoryTable table = store.tables.get(name);
    table.schema = table.schema.with(MemoryTable.columnsOf(columns));
  }

  @Override
  public void setProperties(TableName table, Map<String, String> properties) {
    store.tables.get(table).setProperties(properties);
  }

  @Override
  public void drop(TableName table) {
    store.tables.remove(table);
  }

  @Override
  public boolean commitsAtOnce() {
    return false;
  }

  @Override
  public void commit(Map<TableName, RowWrites> changes, Consumer<OpenTransaction> claim) {
    changes.forEach(
        (name, rows) -> {
          MemoryTable table = store.tables.get(name);
          List<Written> all = collect(rows.all(), table.schema.columns());
          store.lastCommit++;
          claim.accept(this);
          if (name.equals(store.broken)) {
            throw new IllegalStateException(name + " is broken");
          }
          table.write(
              all.stream().map(Written::deleted).filter(Objects::nonNull).distinct().toList(),
              all.stream().map(Written::inserted).filter(Objects::nonNull).toList());
          ownWrites.merge(name, 1L, Long::sum);
          store.committed.add(id());
        });
  }

  @Override
  public long ownWrites(TableName table) {
    return ownWrites.getOrDefault(table, 0L);
  }

  @Override
  public Long writeIdOf(TableName table) {
    return ownWrites.containsKey(table) ? store.tables.get(table).version : null;
  }

  @Override
  public LongSummaryStatistics fileSizes() {
    return new LongSummaryStatistics();
  }

  /** A deleted row is gone at once. */
  @Override
  public long purge(TableName table, StructType columns, RowTest isErased) {
    return 0;
  }

  @Override
  public Set<String> placesHolding(TableName table, StructType columns, RowTest isSought) {
    String place = table.toString();
    return Set.copyOf(
        scan(table, null)
            .read(
                columns,
                rows ->
                    Iterators.map(rows, row -> isSought.inTask().test(row.row()) ? place : null))
            .collect());
  }

  @Override
  public Set<String> strayFolders(TableName table) {
    return Set.of();
  }

  @Override
  public void end() {}

  @Override
  public long id() {
    return store.lastCommit;
  }

  @Override
  public String snapshot() {
    return "before " + id();
  }

  @Override
  public String queryId() {
    return "commit " + id();
  }

  @Override
  public CommittedIds visibleWrites(TableName table) {
    return store.writes(table);
  }

  @Override
  public boolean takeLease(Write write) {
    return false;
  }

  private static List<Written> collect(JavaRDD<RowWrite> rows, List<Column> columns) {
    return rows.mapPartitions(
            all -> {
              List<ValueType> types = columns.stream().map(ValueType::of).toList();
              return Iterators.map(
                  all,
                  row ->
                      row.inserted == null
                          ? new Written(MemoryScan.idOf(row.deleted), null)
                          : new Written(null, MemoryTable.cellsOf(row.inserted, types)));
            })
        .collect();
  }
}
