package org.hivemerge.spark.jobs;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.MemoryChange;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rows.OldEvents;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.acid.AcidRecords;
import org.hivemerge.spark.acid.SideTables;
import org.hivemerge.spark.acid.Writes;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.acid.read.Scans;
import org.hivemerge.spark.acid.write.WriteTarget;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/** Plans all that a merge writes, once its batch has passed every check. */
final class MergeWrites {

  private final Request request;
  private final MergeSpec spec;
  private final Merge merge;
  private final Findings findings;
  private final Source.Rows source;
  private final Scans scans;
  private final SideTables sideTables;
  private final Writes writes;

  MergeWrites(
      Request request,
      MergeSpec spec,
      Findings findings,
      Source.Rows source,
      Scans scans,
      Writes writes) {
    this.request = request;
    this.spec = spec;
    this.findings = findings;
    this.source = source;
    this.scans = scans;
    this.writes = writes;
    merge = spec.merge();
    sideTables = new SideTables(request.settings);
  }

  /** Refuses the tables that Spark cannot write as Hive would. */
  static void requireWritable(Request request, Merge merge, HiveTable target) {
    new WriteTarget(request.settings, target, false).requireRowChanges(true);
    merge.target().added().forEach(request.source::asHiveColumn);
  }

  void plan(JavaRDD<byte[]> changes) {
    // The scan has the columns from before the new ones.
    boolean mends = merge.mendsHashes(findings);
    RowScan stored = merge.writes(findings) || mends ? scans.of(request.target) : null;
    Cells defaults =
        stored == null
            ? Cells.NONE
            : Defaults.of(request.spark, merge.batch().lacking(), stored.table());
    if (merge.target().gainsColumns()) {
      request
          .settings
          .metastore()
          .tables()
          .alter(
              request.target,
              merge.target().added().stream()
                  .map(request.source::asHiveColumn)
                  .collect(Collectors.toList()),
              Collections.emptyMap());
    }
    if (stored != null) {
      AcidRecords target =
          writes.to(
              merge.target().gainsColumns()
                  ? spec.tables.describe(request.target)
                  : stored.table());
      JavaRDD<byte[]> numbered =
          findings.keys(Tally.NEW_ID) > 0 ? VersionNumbers.give(spec, changes, findings) : changes;
      writes.add(
          new TargetRows(spec, source.layout, target, defaults)
              .of(numbered, findings, stored, source.bytes));
      if (mends) {
        writes.add(StoredHashes.mend(spec, scans.ofAllPartitions(request.target), changes, target));
      }
    }
    if (merge.erased().former().isPresent()) {
      new ErasedList(request, merge.erased(), scans)
          .add(Collections.emptySet(), Collections.emptySet(), merge.target().key(), writes);
    }
    if (merge.mode().hasSequence()) {
      remember(changes);
    }
    if (merge.ids().isPresent() && ReservedIds.needReserving(findings)) {
      reserve(merge.ids().get());
    }
    if (findings.rejectedRows() > 0) {
      reject(changes, merge.rejected().get());
    }
  }

  private void remember(JavaRDD<byte[]> changes) {
    EventMemory memory = merge.memory();
    MergeSpec shared = spec;
    boolean hasChanges =
        findings.keys(MemoryChange.REMEMBER) + findings.keys(MemoryChange.FORGET) > 0;
    if (!hasChanges && !merge.prunes()) {
      return;
    }
    RowScan stored = memory.isUsable() ? scans.of(memory.name()) : null;
    sideTables.prepare(memory, merge.options().has(Option.OLDEST_EVENT));
    AcidRecords events = writes.to(spec.tables.describe(memory.name()));
    String batch = EventMemory.batchName(merge.options(), spec.token);
    writes.add(
        changes.mapPartitions(
            all -> {
              OldEvents old = new OldEvents(shared.merge());
              return Iterators.map(
                  Iterators.map(all, KeyedChange::unpack),
                  keyed -> recordOf(keyed, old, events, batch));
            }));
    if (stored != null && merge.prunes()) {
      writes.add(
          stored.read(
              RowValues.schemaOf(SideReader.columns(merge)),
              rows -> {
                OldEvents old = new OldEvents(shared.merge());
                SideReader reader = new SideReader(shared.merge());
                return Iterators.map(
                    Iterators.map(rows, row -> reader.event(row, high -> true)),
                    event ->
                        old.include(event.row.order, event.row.from)
                            ? events.delete(event.row.place)
                            : null);
              }));
    }
  }

  private static @Nullable InternalRow recordOf(
      KeyedChange keyed, OldEvents old, AcidRecords events, String batch) {
    RowEdit<RowAddress> change = keyed.change;
    if (change.kind == RowEdit.Kind.FORGET) {
      return events.delete(Objects.requireNonNull(change.stored));
    }
    return change.kind == RowEdit.Kind.REMEMBER && !old.include(change.order, change.from)
        ? events.insertPlain(SideReader.remembered(keyed, batch))
        : null;
  }

  private void reserve(ReservedIds ids) {
    long highest = ReservedIds.highestAfter(findings);
    if (!ids.exists()) {
      sideTables.create(ids.definition());
    }
    AcidRecords reserved = writes.to(spec.tables.describe(ids.name()));
    writes.add(
        Frames.context()
            .parallelize(Collections.singletonList(highest), 1)
            .map(id -> reserved.insertPlain(BigDecimal.valueOf(id))));
  }

  /** A row's digest covers the batch's fingerprint, so that a rerun adds nothing. */
  private void reject(JavaRDD<byte[]> changes, RejectedRows table) {
    MergeSpec shared = spec;
    SourceLayout layout = source.layout;
    String fingerprint = String.valueOf(findings.fingerprint());
    String writer = Stamps.writer(merge.options().start(), spec.token);
    JavaRDD<String> known =
        table.exists()
            ? scans
                .of(table.name())
                .read(
                    new StructType().add("row_digest", DataTypes.StringType),
                    rows -> Iterators.map(rows, row -> String.valueOf(row.row().getUTF8String(0))))
            : Frames.context().emptyRDD();
    if (!table.exists()) {
      sideTables.create(table.definition());
    }
    AcidRecords rejected = writes.to(spec.tables.describe(table.name()));
    JavaRDD<Object[]> rows =
        TargetRows.fetch(
            source.bytes,
            TargetRows.only(changes, change -> change.kind == RowEdit.Kind.REJECT),
            () -> {
              SourceReader reader = new SourceReader(shared.merge(), layout);
              return (keyed, row) -> reader.rejected(row, keyed, fingerprint, writer);
            });
    writes.add(
        rows.keyBy(row -> (String) row[row.length - 1])
            .subtractByKey(known.keyBy(digest -> digest))
            .map(row -> rejected.insertPlain(row._2())));
  }
}
