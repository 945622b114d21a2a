package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.TableScan;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Turns edits into changes of the target. It reads only the wide rows that they name. */
final class TargetRows implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Pass pass;
  private final NewRows rules;
  private final String defaults;

  TargetRows(Pass pass, NewRows rules, Cells defaults) {
    this.pass = pass;
    this.rules = rules;
    this.defaults = defaults.toString();
  }

  /** A source row's work for the edits that name it. */
  interface SourceWork<T> extends Serializable {
    BiFunction<KeyedEdit, InternalRow, T> inTask();
  }

  JavaRDD<RowWrite> of(
      JavaRDD<byte[]> edits, Findings findings, TableScan target, Source.@Nullable Rows source) {
    boolean readsSource =
        source != null && !pass.stored.carried.isWhole() && findings.keys(EditKind.ADD) > 0;
    JavaRDD<RowWrite> all = edits.mapPartitions(this::withoutReading);
    JavaRDD<byte[]> ofSource =
        Comparison.only(edits, edit -> edit.kind == EditKind.ADD && edit.stored == null);
    if (source == null
        || pass.carriesStoredValues()
        || findings.updatesRows()
        || findings.keys(EditKind.COPY) > 0) {
      StructType columns = RowValues.schemaOf(RowBuilder.storedColumns(pass));
      JavaPairRDD<Long, byte[]> ofStored =
          byAddress(edits, edit -> edit.addsVersion() ? edit.stored : null);
      if (readsSource && pass.carriesStoredValues()) {
        ofSource = ofSource.union(target.fetch(columns, ofStored, this::withKeptValues));
      } else {
        all = all.union(target.fetch(columns, ofStored, this::fromStored));
      }
    }
    if (source == null || !readsSource) {
      return all;
    }
    SourceLayout layout = source.layout;
    return all.union(fetch(pass.batch().get(), source.lazy, ofSource, () -> fromSource(layout)));
  }

  /** Takes each edit to the task that reads its source row. So no wide row is shuffled for it. */
  static <T> JavaRDD<T> fetch(
      Batch batch, JavaRDD<InternalRow> source, JavaRDD<byte[]> edits, SourceWork<T> work) {
    return source.zipPartitions(
        RowAddress.route(byAddress(edits, edit -> edit.source), source.getNumPartitions()).values(),
        (rows, requests) -> {
          BiFunction<KeyedEdit, InternalRow, T> ofRow = work.inTask();
          long[] read = {0};
          InternalRow[] row = {InternalRow.empty()};
          return Iterators.map(
              requests,
              packed -> {
                KeyedEdit keyed = KeyedEdit.unpack(packed);
                long wanted = RowAddress.rowOf(Objects.requireNonNull(keyed.edit.source).address);
                for (; read[0] <= wanted; read[0]++) {
                  if (!rows.hasNext()) {
                    throw batch.changed();
                  }
                  row[0] = rows.next();
                }
                return ofRow.apply(keyed, row[0]);
              });
        });
  }

  private static JavaPairRDD<Long, byte[]> byAddress(JavaRDD<byte[]> edits, Locator locator) {
    return edits.mapPartitionsToPair(
        all ->
            Iterators.map(
                all,
                packed -> {
                  RowAddress place = locator.placeOf(KeyedEdit.unpack(packed).edit);
                  return place == null ? null : new Tuple2<>(place.address, packed);
                }));
  }

  /** Deletes, and rows that their cells make whole. */
  private Iterator<RowWrite> withoutReading(Iterator<byte[]> edits) {
    RowBuilder builder = builder();
    return Iterators.map(
        edits,
        packed -> {
          KeyedEdit keyed = KeyedEdit.unpack(packed);
          RowEdit<RowAddress> edit = keyed.edit;
          if (edit.deletesVersion()) {
            return RowWrite.delete(edit.stored);
          }
          return edit.kind == EditKind.ADD && pass.stored.carried.isWhole() && edit.stored == null
              ? builder.build(keyed, null, null)
              : null;
        });
  }

  private Iterator<RowWrite> fromStored(RowCursor rows, Iterator<byte[]> edits) {
    RowBuilder builder = builder();
    return Iterators.map(
        edits,
        packed -> {
          KeyedEdit keyed = KeyedEdit.unpack(packed);
          rows.moveTo(Objects.requireNonNull(keyed.edit.stored));
          return builder.build(keyed, rows.row(), null);
        });
  }

  private Iterator<byte[]> withKeptValues(RowCursor rows, Iterator<byte[]> edits) {
    RowBuilder builder = builder();
    return Iterators.map(
        edits,
        packed -> {
          KeyedEdit keyed = KeyedEdit.unpack(packed);
          rows.moveTo(Objects.requireNonNull(keyed.edit.stored));
          keyed.kept = builder.kept(rows.row());
          return keyed.pack();
        });
  }

  private BiFunction<KeyedEdit, InternalRow, RowWrite> fromSource(SourceLayout layout) {
    RowBuilder builder = builder();
    SourceReader reader = new SourceReader(pass, layout);
    return (keyed, row) -> builder.build(keyed, null, reader.fetch(row, keyed));
  }

  private RowBuilder builder() {
    return new RowBuilder(pass, rules, Cells.parse(defaults));
  }

  private interface Locator extends Serializable {
    @Nullable RowAddress placeOf(RowEdit<RowAddress> edit);
  }
}
