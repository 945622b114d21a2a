package org.hivemerge.spark.lake;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.commit.OpenTransaction;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeErrors;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.store.Transaction;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/**
 * One job's view of a {@link LakeStore}. It takes no lock. It holds each table at the version that
 * it first saw, and commits to a table only while that is still the newest.
 */
final class LakeTransaction implements Transaction, OpenTransaction {
  private final LakeStore store;
  private final LakeCatalog catalog;
  private final @Nullable BatchMark mark;
  private final Map<TableName, TableState> states = new HashMap<>();
  private final List<LakeTable> loaded = new ArrayList<>();
  private final Map<TableName, FilesOnDisk> disks = new HashMap<>();
  private final Set<TableName> committed = new HashSet<>();
  private final Map<TableName, Long> writeIds = new HashMap<>();
  private final LongSummaryStatistics fileSizes = new LongSummaryStatistics();
  private long commitId;

  /** Takes the tables to hold from the start, if they exist. */
  LakeTransaction(LakeStore store, List<TableName> tables, @Nullable MicroBatch batch) {
    this.store = store;
    catalog = store.catalog;
    tables.forEach(name -> catalog.find(name).ifPresent(table -> hold(name, table)));
    mark = batch == null ? null : new BatchMark(batch, stateOf(store.target), store.hadoopConf());
  }

  @Override
  public boolean isNewBatch(boolean isInLedger) {
    return mark == null || mark.isNew(!isInLedger);
  }

  @Override
  public CommittedIds seenWrites(TableName table) {
    return states.containsKey(table) || catalog.find(table).isPresent()
        ? store.log.writesOf(stateOf(table).table)
        : CommittedIds.NONE;
  }

  @Override
  public TableScan scan(TableName table, @Nullable Predicate<InternalRow> partitions) {
    return stateOf(table).scan(stateOf(table).files());
  }

  @Override
  public TableScan scanVersion(TableName table, long version) {
    return stateOf(table).scan(stateOf(table).filesOf(version));
  }

  @Override
  public void requireWritable(TableName table, boolean addsRows, List<StructField> newColumns) {
    Migration.requireFinished(stateOf(table));
    stateOf(table).requireUsable(Arrays.asList(stateOf(table).table.columns().fields()));
    stateOf(table).requireUsable(newColumns);
  }

  @Override
  public void create(Definition side) {
    Map<String, String> properties = stateOf(store.target).table.propertiesOfKind();
    properties.putAll(side.properties());
    properties.put(TableCatalog.PROP_COMMENT, side.comment());
    catalog.create(
        side.name(), SparkTypes.valuesOf(side.columns()), Collections.emptyList(), properties);
    if (store.log.writesOf(hold(side.name(), catalog.get(side.name())).table).count() > 0) {
      throw LakeErrors.changed(side.name());
    }
  }

  @Override
  public void addColumns(TableName table, List<StructField> columns) {
    renewed(table, 0);
    catalog.addColumns(table, columns);
    if (table.equals(store.target)) {
      store.notePlaces();
    }
    renewed(table, columns.size());
  }

  @Override
  public void setProperties(TableName table, Map<String, String> properties) {
    catalog.setProperties(table, properties);
  }

  @Override
  public void drop(TableName table) {
    states.remove(table);
    catalog.drop(table);
  }

  @Override
  public boolean commitsAtOnce() {
    return false;
  }

  @Override
  public void commit(Map<TableName, RowWrites> changes, Consumer<OpenTransaction> claim) {
    changes.forEach((table, rows) -> commit(renewed(table, 0), rows.all(), claim));
  }

  private void commit(TableState state, JavaRDD<RowWrite> rows, Consumer<OpenTransaction> claim) {
    FileChange change = state.table.change(state.name);
    try {
      boolean changesRows = LakeWrite.stage(state, rows, change);
      commitId = LakeLog.newId(state.table);
      claim.accept(this);
      if (mark != null && state.name.equals(store.target)) {
        mark.note(commitId);
      }
      long version = change.commit(commitId);
      store.log.committed(commitId);
      committed.add(state.name);
      if (changesRows) {
        writeIds.put(state.name, version);
        fileSizes.combine(change.sizes());
        catalog.recache(state.name);
      }
    } finally {
      change.end();
    }
  }

  @Override
  public long ownWrites(TableName table) {
    return committed.contains(table) ? 1 : 0;
  }

  @Override
  public @Nullable Long writeIdOf(TableName table) {
    return writeIds.get(table);
  }

  @Override
  public LongSummaryStatistics fileSizes() {
    return fileSizes;
  }

  /** It is done when this returns. Each partition counts as one request. */
  @Override
  public long purge(TableName table, StructType columns, RowTest isErased) {
    TableState state = stateOf(table);
    Map<String, LakeFile> hiding =
        state.files().stream()
            .filter(file -> file.hiddenRows > 0)
            .collect(Collectors.toMap(file -> file.path, file -> file));
    if (hiding.isEmpty()) {
      return 0;
    }
    List<LakeFile> whole = new ArrayList<>(state.table.filesOfAnyVersion());
    whole.removeIf(file -> !hiding.containsKey(file.path));
    List<LakeFile> holding = state.scan(whole).filesHolding(columns, isErased);
    holding.replaceAll(file -> Objects.requireNonNull(hiding.get(file.path)));
    Rewrites.rewrite(state, holding);
    return holding.stream().map(file -> file.partition).distinct().count();
  }

  @Override
  public Set<String> placesHolding(TableName table, StructType columns, RowTest isSought) {
    return diskOf(table).placesHolding(columns, isSought);
  }

  @Override
  public Set<String> strayFolders(TableName table) {
    return diskOf(table).strayFolders();
  }

  @Override
  public void finish() {
    if (mark != null) {
      mark.note(null);
    }
  }

  @Override
  public void end() {
    loaded.forEach(LakeTable::release);
  }

  @Override
  public long id() {
    return commitId;
  }

  @Override
  public String snapshot() {
    return "its only one";
  }

  @Override
  public String queryId() {
    return Frames.context().sc().applicationId();
  }

  @Override
  public CommittedIds visibleWrites(TableName table) {
    return seenWrites(table);
  }

  @Override
  public boolean takeLease(Write write) {
    return false;
  }

  private TableState stateOf(TableName name) {
    TableState state = states.get(name);
    return state == null ? hold(name, catalog.get(name)) : state;
  }

  private TableState hold(TableName name, LakeTable table) {
    TableState state = new TableState(name, table);
    states.put(name, state);
    loaded.add(table);
    return state;
  }

  /** Moves on past changes of the table's properties, and past the job's own new columns. */
  private TableState renewed(TableName name, int newColumns) {
    TableState read = stateOf(name);
    TableState now = hold(name, catalog.get(name));
    List<StructField> before = Arrays.asList(read.table.columns().fields());
    List<StructField> after = Arrays.asList(now.table.columns().fields());
    if (!now.table.id().equals(read.table.id())
        || !store.log.writesOf(now.table).follow(store.log.writesOf(read.table), 0)
        || after.size() != before.size() + newColumns
        || !after.subList(0, before.size()).equals(before)
        || !read.hasFilesOf(now)) {
      throw LakeErrors.changed(name);
    }
    return now;
  }

  private FilesOnDisk diskOf(TableName table) {
    return disks.computeIfAbsent(table, name -> new FilesOnDisk(stateOf(name), store.hadoopConf()));
  }
}
