package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.store.TableScan;
import org.jspecify.annotations.Nullable;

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

  RowWrites of(
      JavaRDD<byte[]> edits, Findings findings, TableScan target, @Nullable SourceRows source) {
    boolean readsSource =
        source != null && !pass.stored.carried.isWhole() && findings.keys(EditKind.ADD) > 0;
    boolean onlyReads =
        readsSource && findings.keys(EditKind.END) + findings.keys(EditKind.REMOVE) == 0;
    List<RowWrites.Load> loads = new ArrayList<>();
    JavaRDD<byte[]> ofSource =
        Comparison.only(edits, edit -> edit.kind == EditKind.ADD && edit.stored == null);
    if (source == null
        || pass.carriesStoredValues()
        || findings.updatesRows()
        || findings.keys(EditKind.COPY) > 0) {
      StructType columns = RowValues.schemaOf(RowBuilder.storedColumns(pass));
      JavaPairRDD<Long, byte[]> ofStored =
          KeyedEdit.byAddress(edits, edit -> edit.addsVersion() ? edit.stored : null);
      if (readsSource && pass.carriesStoredValues()) {
        ofSource = ofSource.union(target.fetch(columns, ofStored, this::withKeptValues));
      } else {
        loads.add(
            new RowWrites.Load(
                target.fetch(columns, ofStored, this::fromStored),
                findings.keys(EditKind.END) + findings.keys(EditKind.COPY)));
      }
    }
    if (source != null && readsSource) {
      SourceLayout layout = source.layout;
      loads.add(
          0,
          new RowWrites.Load(
              source.fetch(pass.batch().get(), ofSource, () -> fromSource(layout)),
              findings.keys(EditKind.ADD)));
    }
    return new RowWrites(
        onlyReads ? Frames.context().emptyRDD() : edits.mapPartitions(this::withoutReading), loads);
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
}
