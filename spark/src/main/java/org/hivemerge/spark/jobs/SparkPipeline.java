package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.jobs.RestoreJob;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.rules.Milestones;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.OldEvents;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.store.Store;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.store.Transaction;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** Does a job's work on DataFrames, in any {@link Store}. Its writes wait for the commit. */
final class SparkPipeline implements Pipeline, SparkReviewer.Edits {
  private final JobSession session;
  private final Request request;
  private final PendingWrites writes;

  /** What each rule has found, and the scan that gave its edits their addresses. */
  private final Map<RuleName, Comparison> comparisons = new EnumMap<>(RuleName.class);

  private final Map<RuleName, TableScan> scans = new EnumMap<>(RuleName.class);
  private @Nullable SourceRows source;
  private JavaRDD<byte[]> narrowSource = Frames.context().emptyRDD();
  private SourceKeys sourceKeys = SourceKeys.NONE;
  private Milestones milestones = Milestones.NONE;
  private Cells defaults = Cells.NONE;
  private @Nullable ErasedList erasedList;
  private @Nullable SparkEraser eraser;
  private @Nullable SparkReviewer reviewer;

  SparkPipeline(JobSession session) {
    this.session = session;
    request = session.request;
    writes = new PendingWrites(session);
  }

  void commit() {
    writes.commit();
  }

  RestoreJob.Restorer restorer() {
    return new SparkRestorer(session, writes);
  }

  boolean hasEmptySource() {
    return source != null && sourceKeys.rows == 0;
  }

  @Override
  public boolean commitsAtOnce() {
    return transaction().commitsAtOnce();
  }

  /** Deletes by address guard no key against another writer's insert. */
  @Override
  public boolean guardsKeys() {
    return false;
  }

  @Override
  public void requireWritable(TableName table, boolean addsRows, List<Column> newColumns) {
    transaction().requireWritable(table, addsRows, fieldsOf(table, newColumns));
  }

  @Override
  public void readSource(Pass pass) {
    source =
        request.source.read(
            session,
            pass.batch().get().read(),
            pass.options.given().cleaning(),
            pass.options.markers());
    narrowSource = request.source.keep(SourceReader.narrow(pass, source));
    sourceKeys = SourceKeys.of(narrowSource, pass.target.key());
  }

  @Override
  public void listMilestones(Pass pass) {
    milestones =
        MilestoneList.of(pass, Objects.requireNonNull(source), narrowSource, transaction());
  }

  @Override
  public Milestones milestones(Pass pass) {
    return milestones;
  }

  @Override
  public boolean gather(Pass pass) {
    return false;
  }

  @Override
  public void compare(Pass pass) {
    Comparison comparison =
        pass.name == RuleName.REHASH
            ? Comparison.ofHashes(request, pass.rule(milestones), pass, scanFor(pass))
            : byKey(pass, () -> scanFor(pass), true);
    comparisons.put(pass.name, comparison);
    session.findings().addAll(comparison.findings);
  }

  @Override
  public void findHighestIds(Pass pass, ReservedIds ids) {
    VersionNumbers.findHighest(
        session.target(),
        Objects.requireNonNull(pass.stored.id),
        ids,
        transaction(),
        session.findings());
  }

  /** The rows are read as they are written, but a default may still be refused. */
  @Override
  public boolean fetch(Pass pass, NewRows rows) {
    if (!pass.lacking().isEmpty()) {
      defaults =
          Defaults.of(
              request.spark,
              pass.lacking(),
              session.target(),
              session.catalog().defaults(session.target()));
    }
    return false;
  }

  @Override
  public void create(Definition table) {
    transaction().create(table);
  }

  @Override
  public void addColumns(TableName table, List<Column> columns) {
    transaction().addColumns(table, fieldsOf(table, columns));
  }

  @Override
  public void setProperties(TableName table, Map<String, String> properties) {
    transaction().setProperties(table, properties);
  }

  @Override
  public void dropStale(TableName memory) {
    transaction().drop(memory);
  }

  /** An event that is out of bounds is not written, because the same commit could not prune it. */
  @Override
  public void writeEvents(Pass pass, String batch) {
    TableName memory = pass.events().get().name();
    Comparison found = comparisonOf(pass);
    OldEvents old = pass.oldEvents().orElse(null);
    writes.add(memory, found.deletes(EditKind.FORGET));
    JavaRDD<byte[]> edits = found.edits.union(MilestoneList.edits(pass, milestones));
    writes.add(
        memory,
        writes.inserts(
            memory,
            Comparison.only(
                    edits,
                    edit ->
                        edit.kind == EditKind.REMEMBER
                            && (old == null || !old.include(edit.order, edit.time)))
                .map(packed -> SideReader.remembered(KeyedEdit.unpack(packed), batch))));
  }

  @Override
  public void pruneEvents(Pass pass) {
    if (pass.readsEvents()) {
      OldEvents old = pass.oldEvents().get();
      writes.add(
          pass.events().get().name(),
          events(pass, KeyFilter.ALL)
              .mapPartitions(
                  all ->
                      Iterators.map(
                          all,
                          packed -> {
                            NarrowRow<RowAddress> event = KeyedRow.unpack(packed).row;
                            return old.include(event.order, event.time)
                                ? RowWrite.delete(event.place)
                                : null;
                          })));
    }
  }

  @Override
  public void reserveIds(Pass pass, TableName ids, long highest) {
    VersionNumbers.reserve(ids, highest, writes);
  }

  @Override
  public void writeRejected(Pass pass, RejectedRows table, String writer) {
    SourceRows rows = Objects.requireNonNull(source);
    SourceLayout layout = rows.layout;
    String fingerprint = String.valueOf(session.findings().fingerprint());
    JavaRDD<String> known =
        table.exists()
            ? transaction()
                .scan(table.name(), null)
                .read(
                    new StructType().add("row_digest", DataTypes.StringType),
                    stored ->
                        Iterators.map(stored, row -> String.valueOf(row.row().getUTF8String(0))))
            : Frames.context().emptyRDD();
    JavaRDD<@Nullable Object[]> rejected =
        rows.fetch(
            pass.batch().get(),
            comparisonOf(pass).only(EditKind.REJECT),
            () -> {
              SourceReader reader = new SourceReader(pass, layout);
              return (keyed, row) -> reader.rejected(row, keyed, fingerprint, writer);
            });
    writes.add(
        table.name(),
        writes.inserts(
            table.name(),
            rejected
                .keyBy(row -> String.valueOf(row[row.length - 1]))
                .subtractByKey(known.keyBy(digest -> digest))
                .values()));
  }

  @Override
  public void inheritErased(TableSchema target, ErasedKeys erased, Key key) {
    erasedList(erased, key).inherit();
  }

  /** It leaves out the rows that the same job deletes. */
  @Override
  public void mendHashes(Pass hashes, Write.Kind kind) {
    JavaRDD<byte[]> edits = comparisonOf(hashes).edits;
    Comparison merged = comparisons.get(RuleName.MERGE);
    if (merged != null) {
      edits =
          byStoredRow(edits)
              .subtractByKey(byStoredRow(Comparison.only(merged.edits, RowEdit::deletesVersion)))
              .values();
    }
    writes.add(
        kind,
        session.target(),
        new TargetRows(hashes, new NewRows(hashes, null), Cells.NONE)
            .of(edits, session.findings(), scanFor(hashes), null));
  }

  @Override
  public void writeTarget(Pass pass, NewRows rows) {
    Findings findings = session.findings();
    JavaRDD<byte[]> edits = editsOf(pass);
    if (findings.keys(Count.NEW_ID) > 0) {
      edits = VersionNumbers.give(pass.target.key(), edits, findings);
    }
    writes.add(Write.Kind.TARGET, session.target(), writesOf(edits, pass, rows));
  }

  @Override
  public JavaRDD<byte[]> editsOf(Pass pass) {
    return comparisonOf(pass).edits;
  }

  @Override
  public RowWrites writesOf(JavaRDD<byte[]> edits, Pass pass, NewRows rows) {
    return new TargetRows(pass, rows, defaults)
        .of(edits, session.findings(), scanFor(pass), source);
  }

  /** Runs the rule again, on a snapshot that holds the other writer's rows too. */
  @Override
  public void findDoubledKeys(Pass pass) {
    Findings again =
        request.store.readAnew(
            later -> byKey(pass, () -> later.scan(session.target(), null), false).findings);
    for (Problem problem : Arrays.asList(Problem.TWO_OPEN_ROWS, Problem.OVERLAP)) {
      session.findings().count(Count.DOUBLED, again.keys(problem));
      again.examples(problem).forEach(key -> session.findings().addExample(Count.DOUBLED, key));
    }
  }

  /** The store searches as it purges, or as it reports. */
  @Override
  public void searchForErased(ErasureSearch search) {}

  @Override
  public Map<String, Object> erasureStatus(boolean isReceipt) {
    ErasureSearch search = new ErasureSearch(session.target(), session.catalog());
    if (isReceipt) {
      return Objects.requireNonNull(eraser).receipt(search);
    }
    Set<String> digests = ErasedList.timesIn(transaction(), search.erased()).keySet();
    return ErasureSearch.status(
        digests.size(),
        search.isNeeded()
            ? new DiskSearch(search, transaction(), digests).places()
            : Collections.emptyList());
  }

  @Override
  public Reviewer reviewer(MergeOptions options, StoredColumns stored) {
    if (reviewer == null) {
      reviewer = new SparkReviewer(session, this, options, stored.target);
    }
    return reviewer;
  }

  @Override
  public Eraser eraser(Erasure erasure) {
    if (eraser == null) {
      eraser =
          new SparkEraser(session, erasure, writes, erasedList(erasure.erased(), erasure.key()));
    }
    return eraser;
  }

  private Comparison byKey(Pass pass, Supplier<TableScan> target, boolean readsSideTables) {
    boolean picksKeys = pass.batch().isPresent() && !pass.concernsOtherKeys(milestones);
    if (picksKeys && sourceKeys.rows == 0) {
      return new Comparison(request, pass.rule(milestones), Frames.context().emptyRDD());
    }
    KeyFilter keys = picksKeys ? KeyFilter.of(narrowSource, sourceKeys.rows) : KeyFilter.ALL;
    TableScan stored = picksKeys ? target.get().skipping(sourceKeys.filters) : target.get();
    JavaRDD<byte[]> sides =
        narrowSource.union(StoredReader.read(request.spark, pass, stored, keys));
    if (readsSideTables && pass.readsEvents()) {
      sides = sides.union(events(pass, keys));
    }
    if (readsSideTables && pass.readsErased()) {
      for (TableName list : pass.erased().get().lists()) {
        sides =
            sides.union(
                SideReader.digests(
                    NarrowRow.Side.ERASED,
                    Digests.OF_ERASED,
                    transaction().scan(list, null),
                    keys));
      }
    }
    return Comparison.byKey(request, pass.rule(milestones), pass.target.key(), sides);
  }

  private TableScan scanFor(Pass pass) {
    return scans.computeIfAbsent(
        pass.name,
        unused ->
            transaction()
                .scan(
                    session.target(),
                    source == null || !pass.batch().isPresent()
                        ? null
                        : BatchPartitions.of(pass, source).orElse(null)));
  }

  private JavaRDD<byte[]> events(Pass pass, KeyFilter keys) {
    EventTable memory = pass.events().get();
    return SideReader.events(memory, transaction().scan(memory.name(), null), keys);
  }

  /** The addresses may be those of scans of different partitions. */
  private static JavaPairRDD<String, byte[]> byStoredRow(JavaRDD<byte[]> edits) {
    return edits.keyBy(
        packed ->
            CellText.ofBytes(Objects.requireNonNull(KeyedEdit.unpack(packed).edit.stored).id));
  }

  /** A column that comes from the source keeps its comment. */
  private List<StructField> fieldsOf(TableName table, List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                request
                    .source
                    .asNewColumn(column)
                    .filter(field -> table.equals(session.target()))
                    .orElseGet(
                        () ->
                            DataTypes.createStructField(
                                column.name(), SparkTypes.declaredTypeOf(column), true)))
        .collect(Collectors.toList());
  }

  private ErasedList erasedList(ErasedKeys erased, Key key) {
    if (erasedList == null) {
      erasedList = new ErasedList(session, writes, erased, key);
    }
    return erasedList;
  }

  private Comparison comparisonOf(Pass pass) {
    return Objects.requireNonNull(comparisons.get(pass.name));
  }

  private Transaction transaction() {
    return session.transaction();
  }
}
