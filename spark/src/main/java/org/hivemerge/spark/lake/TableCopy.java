package org.hivemerge.spark.lake;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.storage.StorageLevel;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.Form;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeErrors;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.CopiedPartition;
import org.hivemerge.spark.store.JobExecution;
import org.hivemerge.spark.store.Original;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the copy of one table up to date. One of the copy's properties says how far it has come,
 * and which of its commits are these. So a stopped call can go on, and none undoes another's write.
 */
final class TableCopy {
  static final String PROGRESS = "hive_merge.migration";

  private static final Logger LOG = LoggerFactory.getLogger(TableCopy.class);
  private static final String ORIGINAL = "original";
  private static final String MARK = "mark";
  private static final String WRITES = "writes";
  private static final String COMMIT = "commit";
  private static final int TELLING_COLUMNS = 3;

  final TableName name;
  final TableSchema from;

  private final LakeCatalog catalog;
  private final LakeLog log;
  private final Original original;
  private final CopyColumns columns;
  private final List<LakeTable> loaded = new ArrayList<>();
  private @Nullable Map<String, List<Long>> originalTotals;

  /** The writes of the copy that this call has seen or made. */
  private CommittedIds known = CommittedIds.NONE;

  /** Refuses what it could not copy. */
  TableCopy(LakeCatalog catalog, TableName name, Original original, TableSchema from) {
    this.catalog = catalog;
    this.name = name;
    this.original = original;
    this.from = from;
    log = new LakeLog(catalog, name);
    columns = new CopyColumns(from, original.columns(from.name()));
    TableSchema copy = catalog.peek(name);
    if (copy != null
        && !progressIn(copy.properties()).get(ORIGINAL).equals(original.name().toString())) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          name + " exists, and is no copy of " + from + ". Name a new table, or drop that one.");
    }
  }

  static Form progressIn(Map<String, String> properties) {
    return new Form(properties.getOrDefault(PROGRESS, ""));
  }

  boolean exists() {
    return catalog.find(name).isPresent();
  }

  void create(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put(PROGRESS, progress(CommittedIds.NONE).toString());
    all.put("format-version", "2");
    all.put("write.merge.mode", "merge-on-read");
    catalog.create(name, columns.types, columns.partitions, all);
  }

  List<CopiedPartition> compare() {
    if (originalTotals == null) {
      originalTotals =
          inStage("hash", () -> CopyRows.totalsOf(columns.of(original.rows(from.name())), columns));
    }
    Map<String, List<Long>> totals = originalTotals;
    if (!exists()) {
      return CopyRows.compare(name, totals, Collections.emptyMap());
    }
    TableState copy = load();
    if (!newColumns(copy).isEmpty()) {
      throw changedColumns("lacks the new columns of " + from + ". Call migrate without dry_run");
    }
    return inStage("compare", () -> new CopyRows(copy, columns).compareWith(totals));
  }

  /**
   * Returns the comparison, which is empty if it was neither asked for nor needed.
   *
   * @param key the columns that tell most rows apart, if they are known
   */
  List<CopiedPartition> update(List<String> key, boolean verifies) {
    TableState copy = load();
    List<StructField> added = newColumns(copy);
    if (!added.isEmpty()) {
      catalog.addColumns(name, added);
      copy = load();
    }
    Form progress = progressIn(copy.table.properties());
    boolean isOwn = hasOnlyOwnWrites(copy, progress);
    boolean isCopied =
        isOwn && (copy.files().isEmpty() ? copyAll(copy) : catchUp(copy, progress.get(MARK), key));
    List<CopiedPartition> compared = Collections.emptyList();
    if (verifies || !isCopied) {
      compared = compare();
      if (isOwn && !differing(compared).isEmpty()) {
        replace(differing(compared));
        compared = compare();
      }
      requireAgreement(differing(compared), isOwn);
    }
    note(progress(known).with(MARK, original.mark(from.name())));
    return compared;
  }

  void release() {
    loaded.forEach(LakeTable::release);
  }

  private boolean hasOnlyOwnWrites(TableState copy, Form progress) {
    boolean hasCommitted =
        progress.has(COMMIT)
            && LakeLog.stateIn(copy.table, progress.number(COMMIT)) == TransactionState.COMMITTED;
    known = log.writesOf(copy.table);
    return known.follow(CommittedIds.parse(progress.get(WRITES)), hasCommitted ? 1 : 0);
  }

  private boolean copyAll(TableState copy) {
    commit("copy", copy, files -> files.add(columns.of(original.rows(from.name()))));
    return true;
  }

  /** Returns false if it has written nothing, because the changes are not known or do not fit. */
  private boolean catchUp(TableState copy, String mark, List<String> key) {
    Original.Changes changes = mark.isEmpty() ? null : original.changesSince(from.name(), mark);
    if (changes == null) {
      return false;
    }
    Dataset<Row> deleted = columns.of(changes.deleted).persist(StorageLevel.DISK_ONLY());
    try {
      RowSet gone =
          inStage(
              "find the deleted rows in",
              () ->
                  new CopyRows(copy, columns).find(deleted, key.isEmpty() ? firstColumns() : key));
      if (gone == null) {
        return false;
      }
      if (!gone.isZero() || changes.added.rdd().getNumPartitions() > 0) {
        commit(
            "catch up",
            copy,
            files -> {
              files.add(columns.of(changes.added));
              LakeWrite.delete(copy, gone, files);
            });
      }
      return true;
    } finally {
      deleted.unpersist();
    }
  }

  private void replace(List<CopiedPartition> partitions) {
    TableState copy = load();
    org.apache.spark.sql.Column isChosen =
        columns
            .partitionName()
            .isInCollection(
                partitions.stream().map(each -> each.partition).collect(Collectors.toList()));
    commit(
        "copy " + Messages.count(partitions.size(), "partition") + " anew to",
        copy,
        files -> {
          if (!copy.files().isEmpty()) {
            new CopyRows(copy, columns).filesWhere(isChosen).forEach(files::remove);
          }
          files.add(columns.of(original.rows(from.name())).filter(isChosen));
        });
  }

  private void commit(String stage, TableState copy, Consumer<FileChange> work) {
    if (!log.writesOf(copy.table).follow(known, 0)) {
      throw LakeErrors.changed(name);
    }
    FileChange files = copy.table.change(name);
    try {
      inStage(
          stage,
          () -> {
            work.accept(files);
            return files;
          });
      long id = LakeLog.newId(copy.table);
      note(progress(log.writesOf(copy.table)).with(COMMIT, id));
      known = new CommittedIds(files.commit(id), Collections.emptySet(), Collections.emptySet());
      LOG.info(
          "{} has gained {} files with {} bytes",
          name,
          files.sizes().getCount(),
          files.sizes().getSum());
      catalog.recache(name);
    } finally {
      files.end();
    }
  }

  private void requireAgreement(List<CopiedPartition> differing, boolean isOwn) {
    if (!differing.isEmpty()) {
      throw Refusal.of(
          ErrorCode.MERGE_CONFLICT,
          String.format(
              "The copy differs from %s in %s. %s",
              from,
              Messages.list(differing),
              isOwn
                  ? "Call migrate again."
                  : "Something else has written it, so it was left as it is. To copy anew, drop "
                      + name
                      + "."));
    }
  }

  /** Refuses any other change of either table's columns. */
  private List<StructField> newColumns(TableState copy) {
    Map<String, StructField> wanted = new LinkedHashMap<>();
    Stream.of(columns.types.fields()).forEach(field -> wanted.put(field.name(), field));
    for (StructField stored : copy.table.columns().fields()) {
      StructField field = wanted.remove(stored.name());
      if (field == null || !field.dataType().sameType(stored.dataType())) {
        throw changedColumns(
            "has a column "
                + Messages.quote(stored.name())
                + " that differs in "
                + from
                + ". Change it there too, or drop the copy");
      }
    }
    return new ArrayList<>(wanted.values());
  }

  private Refusal changedColumns(String what) {
    return Refusal.of(ErrorCode.MERGE_SCHEMA_MISMATCH, name + " " + what + ".");
  }

  private List<String> firstColumns() {
    return from.columns().stream()
        .filter(column -> column.type().kind() != ColumnType.Kind.OTHER)
        .limit(TELLING_COLUMNS)
        .map(Column::name)
        .collect(Collectors.toList());
  }

  private static List<CopiedPartition> differing(List<CopiedPartition> compared) {
    return compared.stream().filter(partition -> !partition.agrees).collect(Collectors.toList());
  }

  private Form progress(CommittedIds writes) {
    return Form.EMPTY.with(ORIGINAL, original.name()).with(WRITES, writes.asStartingPoint());
  }

  private void note(Form progress) {
    catalog.setProperties(name, Collections.singletonMap(PROGRESS, progress.toString()));
  }

  private TableState load() {
    LakeTable table = catalog.get(name);
    loaded.add(table);
    return new TableState(name, table);
  }

  private <T> T inStage(String stage, Supplier<T> work) {
    LOG.info("migrate: {} {}", stage, name);
    return JobExecution.named("Hive Merge: " + stage + " " + name, work);
  }
}
